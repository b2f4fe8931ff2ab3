"""Tests of doubtful terms, saved searches, chosen columns and albums as rows in the browser."""

import re
import string

import pytest

from tests.tui.driver import SMALL, browse
from tunetree.integrations.m3u import read_playlist
from tunetree.library import settings
from tunetree.tui.widgets.track_columns import COLUMNS

pytestmark = pytest.mark.usefixtures("inline_children")


async def test_every_sign_can_be_typed_in_a_search_and_a_long_text_stays_readable(stocked):
    async with browse(stocked, SMALL) as user:
        await user.press("/")
        await user.sees('words, sounds:"calm piano"')
        assert user.text.count("\n") == SMALL[1] - 1
        user.type_ahead(*"x" * 30, *string.punctuation)
        await user.until(lambda: string.punctuation in user.lines[2], "the signs in the box")


async def test_a_search_marks_doubts_offers_near_matches_and_is_saved_like_a_group(stocked):
    async with browse(stocked, SMALL) as user:
        await user.press("/", *"bpm:abc")
        await user.sees("✗ bpm:abc is not understood", "give a number", "such as >3")
        await user.press("ctrl+u", *"jzaz")
        await user.sees("these come close", "Jazz 6")
        assert "✗" not in user.text
        assert "give a number" not in user.text
        await user.press("ctrl+u", *"jazz sounds:fast")
        await user.sees("best first", "2 tracks")
        assert user.text.index("Jazz 6") < user.text.index("Jazz 5")
        await user.press("enter", "b")
        await user.sees("no whole album", "best first")

        await user.press("ctrl+s")
        await user.until(lambda: user.text.count("jazz sounds:fast") == 2, "the query as its name")
        await user.answer("Save the search as", "Quick")
        await user.until(lambda: re.search(r"Quick +search 2", user.cursor), "its row and size")
        await user.press("e", *" OR rock2", "ctrl+s")
        await user.answer("Save the search as")
        await user.sees("Quick · jazz sounds:fast OR rock2", "3 tracks")
        await user.press("r")
        await user.answer("Rename the search", "Fast")
        await user.is_on("Fast")
        await user.press("w")
        await user.answer("Save Fast as")
        await user.sees("Wrote 3 tracks")
        await user.press("E")
        await user.answer("Export the learned view")
        await user.sees("Only Fast")
        await user.press("escape")

        stocked.run("searches", "save", "Guitars", "rock")
        await user.sees("Guitars")
        await user.press("X")
        await user.answer("Remove the search Fast", "", "down")
        await user.sees("Guitars · rock", "7 tracks")
    names = [path.name for path in read_playlist(stocked.folder / "Fast.m3u8")]
    assert names == ["jazz6.flac", "jazz5.flac", "rock2.flac"]
    assert [search["name"] for search in stocked.json("searches")] == ["Guitars"]


async def test_whole_albums_are_rows_and_the_user_chooses_the_columns(sandbox):
    for album, artists in (("Blue", "aaa"), ("Hits", "bcd")):
        for number, artist in enumerate(artists, 1):
            tags = {"album": album, "artist": f"Act {artist}", "track": number, "genre": "Bebop"}
            sandbox.add(f"Jazz/{album}/{number}.flac", title=f"{album} song {number}", **tags)
    sandbox.add("Jazz/loose.flac", title="Single", artist="Act z", album="Absent")
    sandbox.scan()
    async with browse(sandbox, SMALL) as user:
        await user.until(lambda: re.search(r"Blue song 1 +Act a +Blue", user.text), "its album")
        await user.press("4", "j")
        await user.sees("7 tracks, 2 albums", "▸ Blue", "Various", "♪ Single")
        assert "song" not in user.text
        await user.press("tab", "v", "j", "right")
        await user.sees("3 marked", "Jazz › Hits", "Hits song 3")
        await user.press("escape", "j", "2")
        await user.sees("─ Artist")
        await user.is_on("Hits song 2")
        await user.press("4", "shift+tab", "h")
        await user.sees("▸ Hits")
        await user.press("b")
        await user.sees("Blue song 3", "Hits song 1")

        await user.press("C")
        await user.sees("[✓] Album")
        await user.press("j", "space")
        await user.click("[ ] Genre")
        await user.press(*"{" * len(COLUMNS), "enter")
        await user.until(lambda: re.search(r"Bebop +Blue song 1 +Blue", user.text), "the columns")
        await user.until(lambda: settings.load().columns == ("genre", "title", "album"))
        await user.press("tab", "o")
        await user.sees("Genre↑")
        await user.press("C")
        await user.sees("[✓] Genre")
        await user.press("a")
        await user.until(lambda: re.search(r"Title +Artist", user.text), "the usual columns")


def test_the_setting_takes_the_name_of_every_column_and_no_other(sandbox):
    assert tuple(COLUMNS) == settings.COLUMN_NAMES
    sandbox.configure('columns = ["title", "tempo"]')
    assert "`columns` must be a list out of" in sandbox.refusal("scan", sandbox.root)
