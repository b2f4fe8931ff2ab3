"""Suggesting folders for tracks, and filing the tracks there."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from tests.engine.folders.test_move_lessons import add_album
from tunetree.engine.filing import execution, safe_move
from tunetree.engine.loop import Engine
from tunetree.engine.options import Options
from tunetree.library import open_library
from tunetree.library.organise import filing

pytestmark = pytest.mark.usefixtures("inline_children")

JAZZ = "inbox/jazz5.flac"


def listing(sandbox):
    return {
        sandbox.relative(str(p)): p.read_bytes() for p in sandbox.root.rglob("*") if p.is_file()
    }


def test_each_unfiled_track_gets_folders_with_a_confidence_and_a_reason(stocked):
    found = {stocked.relative(row["path"]): row["folders"] for row in stocked.json("suggest")}
    assert found.keys() == stocked.tracks("is:unfiled").keys()
    assert found[JAZZ][0]["folder"] == str(stocked / "Bar jazz")
    assert "Jazz" in found[JAZZ][0]["reason"]
    for folders in found.values():
        # Dance holds only House, and a folder's confidence includes its subfolders.
        confidences = [f["confidence"] for f in folders if not f["folder"].endswith("Dance")]
        assert confidences == sorted(confidences, reverse=True)
        assert 0 < sum(confidences) <= 1.001
    assert len(stocked.json("suggest", "jazz")) == 2


def test_a_filing_is_one_lesson_takes_the_lyrics_along_and_is_undone_whole(stocked):
    (stocked / "inbox/jazz5.lrc").write_text("[00:01] la")
    before, ids = listing(stocked), stocked.ids()
    command = ["file", stocked / JAZZ, ids["inbox/jazz6.flac"], "--to", "Late/New"]
    assert "Late/New/jazz5.flac" in stocked.run(*command, "--dry-run")
    assert listing(stocked) == before
    stocked.run(*command)
    assert (stocked / "Late/New/jazz5.lrc").exists()
    assert stocked.places()["Late/New/jazz5.flac"] == ("Late", "New")
    stocked.scan()
    assert stocked.moves() == [
        (["Late/New/jazz5.flac", "Late/New/jazz6.flac"], "inbox", "Late/New")
    ]
    stocked.run("undo")
    stocked.scan()
    assert (listing(stocked), stocked.ids(), stocked.moves()) == (before, ids, [])
    assert "nothing to undo" in stocked.refusal("undo")


def test_an_album_keeps_its_folder_and_its_cover(stocked):
    add_album(stocked, "inbox/Blue Hours")
    (stocked / "inbox/Blue Hours/cover.jpg").write_bytes(b"picture")
    before = listing(stocked)
    assert len({str(row["folders"][0]["folder"]) for row in stocked.json("suggest", "trio")}) == 1
    stocked.run(
        "file", *(stocked / "inbox/Blue Hours").glob("*.flac"), "--to", stocked / "Bar jazz"
    )
    assert sorted(os.listdir(stocked / "Bar jazz/Blue Hours")) == [
        "0.flac",
        "1.flac",
        "2.flac",
        "cover.jpg",
    ]
    assert not (stocked / "inbox/Blue Hours").exists()
    stocked.run("undo")
    assert listing(stocked) == before
    assert not (stocked / "Bar jazz/Blue Hours").exists()


def test_a_taken_name_stays_where_it_is_and_the_rest_is_filed(stocked):
    taken = stocked.add("Loud/jazz5.flac", "rock").read_bytes()
    (stocked / "inbox/jazz5.lrc").write_text("la")
    said = stocked.refusal("file", stocked / JAZZ, stocked / "inbox/rock5.flac", "--to", "Loud")
    assert "jazz5.flac" in said
    assert "taken" in said
    assert (stocked / "Loud/jazz5.flac").read_bytes() == taken
    assert {JAZZ, "inbox/jazz5.lrc", "Loud/rock5.flac"} <= listing(stocked).keys()


def test_undo_overwrites_nothing(stocked):
    stocked.run("file", stocked / JAZZ, "--to", "Loud")
    newcomer = stocked.add(JAZZ, "rock", seed=7).read_bytes()
    assert "taken" in stocked.refusal("undo")
    assert (stocked / JAZZ).read_bytes() == newcomer
    assert (stocked / "Loud/jazz5.flac").exists()
    stocked.move(JAZZ, "inbox/newcomer.flac")
    stocked.run("undo")
    assert (stocked.moves(), (stocked / "Loud/jazz5.flac").exists()) == ([], False)


def test_undo_leaves_other_music_that_has_taken_a_filed_tracks_path(stocked):
    stocked.run("file", stocked / JAZZ, "--to", "Loud")
    (stocked / "Loud/jazz5.flac").unlink()
    stocked.scan()
    stocked.add("Loud/jazz5.flac", "rock", seconds=6)
    stocked.scan()
    assert "no longer there" in stocked.refusal("undo")
    assert not (stocked / JAZZ).exists()


def test_filing_a_track_back_retracts_its_move_until_that_is_undone(stocked):
    stocked.run("file", stocked / JAZZ, "--to", "Loud")
    stocked.run("file", stocked / "Loud/jazz5.flac", "--to", "inbox")
    assert stocked.moves() == []
    stocked.run("undo")
    assert stocked.moves() == [(["Loud/jazz5.flac"], "inbox", "Loud")]


@pytest.mark.parametrize("folder", ["../elsewhere", ".hidden", "Loud/rock0.flac"])
def test_filing_to_where_the_library_would_lose_sight_is_refused(stocked, folder):
    before = listing(stocked)
    stocked.refusal("file", stocked / JAZZ, "--to", stocked / folder)
    assert listing(stocked) == before


def test_tracks_filed_on_a_suggestion_teach_nothing_until_they_are_confirmed(stocked):
    count = stocked.json("constraints")["count"]
    stocked.run("file", "--suggested", "--min-confidence", 0)
    stocked.scan()
    assert (stocked.tracks("is:unfiled"), stocked.moves()) == ({}, [])
    assert len(stocked.tracks("is:unconfirmed")) == 6
    assert stocked.json("constraints")["count"] == count
    stocked.run("confirm")
    assert stocked.json("constraints")["count"] > count


def test_filing_may_copy(stocked):
    stocked.configure('filing = "copy"')
    before, analyses_run = listing(stocked), stocked.status()["analyses_run"]
    stocked.run("file", stocked / JAZZ, "--to", "Loud")
    assert listing(stocked) == before | {"Loud/jazz5.flac": before[JAZZ]}
    assert stocked.scan()["analyses_run"] == analyses_run
    assert stocked.moves() == [(["Loud/jazz5.flac"], "inbox", "Loud")]
    stocked.run("undo")
    assert (listing(stocked), stocked.moves(), stocked.scan()["missing"]) == (before, [], 0)


def test_filing_may_never_touch_a_file(stocked):
    stocked.configure('filing = "never"')
    before = listing(stocked)
    stocked.run("file", stocked / JAZZ, "--to", "Loud")
    assert listing(stocked) == before
    assert stocked.places()[JAZZ][0] == "Loud"
    assert [lesson["kind"] for lesson in stocked.json("lessons")] == ["place"]
    stocked.run("undo")
    assert stocked.places()[JAZZ][0] == "Bar jazz"


@pytest.mark.parametrize("survivors", [1, 2])
def test_a_filing_that_a_crash_interrupts_is_finished_and_can_be_undone(
    stocked, monkeypatch, survivors
):
    class Crash(BaseException):
        pass

    def crashing(old_path, new_path, *, keep):
        if old_path.endswith("jazz6.flac"):
            os.link(old_path, new_path) if survivors == 2 else os.rename(old_path, new_path)
            raise Crash
        safe_move.move_or_copy(old_path, new_path, keep=keep)

    before = listing(stocked)
    with monkeypatch.context() as patched, pytest.raises(Crash):  # noqa: PT012
        patched.setattr(execution, "move_or_copy", crashing)
        stocked.run("file", *(stocked / "inbox").glob("*6.flac"), stocked / JAZZ, "--to", "Loud")
    assert stocked.scan()["tracks"] == len(before)
    assert [len(tracks) for tracks, _, _ in stocked.moves()] == [4]
    stocked.run("undo")
    assert listing(stocked) == before
    with closing(open_library()) as library:
        assert library.db.problems() == []


@pytest.mark.parametrize("code", [errno.EXDEV, errno.EPERM], ids=["another disk", "no hard links"])
def test_a_file_moves_where_it_cannot_be_linked(tmp_path, monkeypatch, code):
    link = os.link

    def refusing(old_path, new_path):
        if code == errno.EPERM or os.path.dirname(old_path) != os.path.dirname(new_path):
            raise OSError(code, os.strerror(code))
        link(old_path, new_path)

    monkeypatch.setattr(os, "link", refusing)
    (tmp_path / "song").write_text("music")
    safe_move.move_or_copy(str(tmp_path / "song"), str(tmp_path / "far/song"), keep=False)
    assert [
        (path.parent.name, path.read_text()) for path in tmp_path.rglob("*") if path.is_file()
    ] == [("far", "music")]


def test_a_folder_without_features_is_still_suggested_without_confidence(sandbox):
    sandbox.add("Skits/blip.wav", seconds=0.3)
    sandbox.add("song.wav")
    sandbox.scan()
    (found,) = sandbox.json("suggest")
    assert [(folder["folder"], folder["confidence"]) for folder in found["folders"]] == [
        (str(sandbox / "Skits"), 0)
    ]


def test_a_groups_name_or_another_case_means_the_folder_that_is_there(stocked):
    stocked.run("teach", "rename", "Loud", "Noise")
    stocked.run("file", stocked / "inbox/rock5.flac", "--to", "Noise")
    assert "new folder" in stocked.run("file", stocked / JAZZ, "--to", "bar JAZZ/Late")
    assert {"Loud/rock5.flac", "Bar jazz/Late/jazz5.flac"} <= listing(stocked).keys()
    stocked.run("undo")
    assert not (stocked / "Bar jazz/Late").exists()


def test_suggestions_follow_a_renamed_folder_that_the_running_engine_has_not_noticed(stocked):
    stocked.move("Bar jazz", "Lounge")
    with (
        closing(open_library(str(stocked.root))) as library,
        library.state_dirs.engine_lock.attempt(),
        closing(Engine(library.db, library.state_dirs, Options())) as engine,
        ThreadPoolExecutor() as front_end,
    ):
        filed = front_end.submit(filing.file_suggested, library, 0, mode="move")
        while wait([filed], timeout=0.02).not_done:
            engine.step()
    assert filed.result().failures == []
    assert (stocked / "Lounge/jazz5.flac").exists()
    assert not (stocked / "Bar jazz").exists()
    assert stocked.moves() == []
