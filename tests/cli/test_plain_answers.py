"""A command that finds or does nothing says why, and one that may surprise says what it did."""

from contextlib import closing

import pytest

from tests.cli.terminal import Terminal
from tests.filing_support import album, first_day
from tests.sandbox import wait_until

pytestmark = pytest.mark.usefixtures("inline_children")


def test_an_empty_listing_says_why_it_is_empty(sandbox):
    for command in ("tree", "tracks", "suggest"):
        assert "run `tunetree scan`" in sandbox.attempt("--library", sandbox.root, command).err
    album(sandbox, "Trio/Blue", "Trio", "Blue")
    sandbox.scan()
    nothing = sandbox.attempt("tracks", "zzzz", "--json")
    assert (nothing.out, nothing.err) == ("[]\n", "no track matches `zzzz`\n")
    assert "folders of your own" in sandbox.attempt("suggest").err
    assert "no new folder" in sandbox.attempt("suggest", "--new-folders").err
    assert sandbox.run("file", "--suggested") == "moved 0 tracks; no track is in an inbox\n"


def test_suggest_says_why_tracks_have_no_suggestion(sandbox):
    first_day(sandbox)
    (sandbox / "inbox/broken.mp3").write_text("no sound")
    sandbox.scan()
    with_offers = sandbox.attempt("suggest")
    assert "New folder" in with_offers.out
    assert "folders of your own" in with_offers.err
    sandbox.run("teach", "place", "inbox/jazz0.flac", "Evening")
    assert "for 1 track; a track needs to be analysed" in sandbox.attempt("suggest", "broken").err


def test_common_mistakes_of_usage_are_answered_with_what_to_type(sandbox):
    assert f"`tunetree browse {sandbox.root}`" in sandbox.attempt(sandbox.root).err
    assert "put `--` before the query" in sandbox.attempt("tracks", "-live").err
    assert "6 is not a number from 0 to 5" in sandbox.attempt("rate", 1, 6).err
    assert "<=" not in sandbox.run("teach", "split", "--help")


def test_a_filing_says_where_tracks_went_and_why_others_stayed(stocked):
    def summary(*arguments):
        return stocked.json("file", *arguments)["message"]

    stocked.run("teach", "place", "inbox/jazz5.flac", "Sundays")
    stocked.run("teach", "place", "inbox/rock5.flac", "Loud")
    assert summary("--suggested", "--min-confidence", 1) == (
        "moved 2 tracks to the new folder Sundays and Loud;"
        " left 4 tracks for which no suggestion reaches 100%"
    )
    assert "left 1 track that lay there already" in summary("Loud/rock0.flac", "--to", "Loud")
    assert "New has the role inbox" in summary("inbox/house5.flac", "--to", "New")
    assert "role" not in summary("inbox/house6.flac", "--to", "Club")


def test_lessons_say_what_was_renamed_overruled_and_forgotten(stocked):
    renaming = stocked.json("teach", "rename", "Loud", "Noise")["id"]
    assert "Loud renamed to Noise" in stocked.run("forget", renaming)
    effect = stocked.json("teach", "place", "Loud/rock0.flac", "Bar jazz")["effect"]
    assert effect.startswith("overruled")
    assert "followed" not in effect


def test_a_scan_counts_the_lessons_of_the_moves_that_it_finds(sandbox):
    first_day(sandbox).move("inbox/jazz0.flac", "Evening/jazz0.flac")
    assert sandbox.run("scan") == "16 tracks, up to date; 1 lesson from your moves\n"
    assert sandbox.run("scan") == "16 tracks, up to date\n"


def test_scanning_a_part_of_the_music_folder_says_how_to_go_back(stocked):
    assert f"`tunetree scan {stocked.root}`" in stocked.attempt("scan", stocked / "inbox").err
    assert stocked.attempt("scan", stocked.root).err == ""


def test_on_a_terminal_a_part_of_the_music_folder_stands_for_the_whole(stocked):
    with closing(Terminal()) as terminal:
        scan = terminal.start("scan", stocked / "inbox")
        wait_until(lambda: "Go on with the whole folder? [Y/n]" in terminal.text, "the question")
        terminal.type("\n")
        assert (scan.wait(), "21 tracks, up to date" in terminal.text) == (0, True)
    assert stocked.status()["root"] == str(stocked.root)


def test_one_group_of_the_tree_can_be_printed(stocked):
    assert stocked.json("tree", "dance")["children"][0]["name"] == "House"
    text = stocked.run("tree", "Dance", "--depth", 1)
    assert text.startswith("Dance/ (7)")
    assert ("House/ (7)" in text, "Loud" in text) == (True, False)


def test_mistakes_are_named_as_the_user_typed_them(stocked):
    assert "Loud is a folder; name a track" in stocked.refusal("show", "Loud")
    target = stocked.folder / "nowhere/taste.backup"
    assert f"{target}: No such file" in stocked.refusal("backup", target)
