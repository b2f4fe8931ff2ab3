"""A track stays the same track, with no new analysis, whatever happens to its file."""

import os
import shutil
import tempfile
from pathlib import Path

import mediafile
import pytest

from tests.sandbox import wait_until

JAZZ, ROCK = "Bar jazz/jazz0.flac", "Loud/rock0.flac"


def retag(path, **tags):
    file = mediafile.MediaFile(path)
    file.update(tags)
    file.save()


def rename(sandbox):
    sandbox.move(JAZZ, "Bar jazz/other name.flac")
    return {JAZZ: "Bar jazz/other name.flac"}


def move_into_a_new_folder(sandbox):
    sandbox.move(JAZZ, "Sundays/Early/jazz0.flac")
    return {JAZZ: "Sundays/Early/jazz0.flac"}


def move_a_whole_folder(sandbox):
    sandbox.move("Bar jazz", "Dance/Lounge")
    return {f"Bar jazz/jazz{n}.flac": f"Dance/Lounge/jazz{n}.flac" for n in range(5)}


def change_case(sandbox):
    sandbox.move(JAZZ, "Bar jazz/JAZZ0.FLAC")
    return {JAZZ: "Bar jazz/JAZZ0.FLAC"}


def swap_names(sandbox):
    sandbox.move(JAZZ, "Loud/.swap")
    sandbox.move(ROCK, JAZZ)
    sandbox.move("Loud/.swap", ROCK)
    return {JAZZ: ROCK, ROCK: JAZZ}


def swap_contents(sandbox):
    jazz, rock = (sandbox / JAZZ).read_bytes(), (sandbox / ROCK).read_bytes()
    (sandbox / JAZZ).write_bytes(rock)
    (sandbox / ROCK).write_bytes(jazz)
    return {JAZZ: ROCK, ROCK: JAZZ}


def copy_then_delete(sandbox):
    sandbox.copy(JAZZ, "Loud/copy.flac")
    sandbox.scan()
    (sandbox / JAZZ).unlink()
    return {JAZZ: "Loud/copy.flac"}


def leave_and_come_back(sandbox):
    (sandbox / JAZZ).rename(sandbox.folder / "away.flac")
    assert sandbox.scan()["missing"] == 1
    (sandbox.folder / "away.flac").rename(sandbox / "Loud/back.flac")
    return {JAZZ: "Loud/back.flac"}


def cross_file_systems(sandbox):
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as far:
        shutil.move(shutil.move(sandbox / JAZZ, far), sandbox / "Loud")
    return {JAZZ: "Loud/jazz0.flac"}


def retag_and_move(sandbox):
    retag(sandbox / JAZZ, title="Another title", artist="Someone else", comments="x" * 20_000)
    sandbox.move(JAZZ, "Loud/retagged.flac")
    return {JAZZ: "Loud/retagged.flac"}


def retag_through_a_temporary_file(sandbox):
    retag(sandbox.copy(JAZZ, "Bar jazz/tmp1234.flac"), title="Another title")
    sandbox.scan()
    sandbox.move("Bar jazz/tmp1234.flac", JAZZ)
    return {}


@pytest.mark.parametrize("watched", [False, True], ids=["scanned", "watched"])
@pytest.mark.parametrize(
    "operation",
    [
        rename, move_into_a_new_folder, move_a_whole_folder, change_case, swap_names, swap_contents,
        copy_then_delete, leave_and_come_back, cross_file_systems, retag_and_move,
        retag_through_a_temporary_file,
    ],
)  # fmt: skip
def test_a_track_keeps_its_id_and_its_analysis(stocked, operation, watched):
    if watched:
        stocked.daemon()
    before, analyses_run = stocked.ids(), stocked.status()["analyses_run"]
    moved = operation(stocked)
    expected = {moved.get(path, path): track for path, track in before.items()}
    if watched:
        wait_until(lambda: stocked.ids() == expected, "the daemon to follow")
    status = stocked.scan()
    assert stocked.ids() == expected
    assert (status["analyses_run"], status["missing"], status["pending"]) == (analyses_run, 0, 0)
    assert stocked.places().keys() == expected.keys()


@pytest.mark.parametrize("tags", [{}, {"title": "Song", "artist": "Band"}], ids=["bare", "tagged"])
def test_another_encoding_keeps_the_track_and_its_lessons(stocked, tags):
    stocked.add("inbox/song.mp3", seed=1, **tags)
    stocked.scan()
    stocked.run("teach", "together", stocked / "inbox/song.mp3", stocked / "inbox/jazz5.flac")
    track, new = (
        stocked.ids()["inbox/song.mp3"],
        "inbox/01 Song.flac" if tags else "inbox/song.flac",
    )
    stocked.add(new, seed=1, **tags)
    (stocked / "inbox/song.mp3").unlink()
    assert stocked.scan()["missing"] == 0
    assert stocked.ids()[new] == track
    assert stocked.json("lessons")[0]["tracks"][0] == str(stocked / new)


def test_changed_audio_is_noticed_though_size_and_mtime_are_kept(sandbox):
    path = sandbox.add("a.wav", "piano", seed=1)
    sandbox.scan()
    before, stat = sandbox.tracks()["a.wav"], path.stat()
    path.write_bytes(sandbox.add("../other.wav", "house", seed=2).read_bytes())
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert path.stat().st_size == stat.st_size
    assert sandbox.scan()["analyses_run"] == 2
    after = sandbox.tracks()["a.wav"]
    assert after["id"] == before["id"]
    assert after["mood"] != before["mood"]


def test_two_copies_are_two_tracks_with_one_analysis(sandbox):
    sandbox.add("Loud/a.flac")
    sandbox.copy("Loud/a.flac", "Soft/a.flac")
    status = sandbox.scan()
    assert (status["analysed"], status["analyses_run"]) == (2, 1)
    (sandbox / "Loud/a.flac").unlink()
    assert sandbox.scan()["missing"] == 1
    assert sandbox.json("lessons") == []


@pytest.mark.parametrize("copied", [False, True], ids=["renamed", "on another disk"])
def test_a_root_that_has_moved_is_the_same_library(stocked, copied):
    stocked.move(JAZZ, "Loud/jazz0.flac")
    analyses_run, ids, old = stocked.scan()["analyses_run"], stocked.ids(), stocked.root
    stocked.root = stocked.folder / "Elsewhere"
    if copied:
        shutil.copytree(old, stocked.root, copy_function=shutil.copyfile)
        shutil.rmtree(old)
    else:
        old.rename(stocked.root)
    assert stocked.scan()["analyses_run"] == analyses_run
    assert stocked.ids() == ids
    assert stocked.moves() == [(["Loud/jazz0.flac"], "Bar jazz", "Loud")]


def test_a_copy_of_a_root_that_is_still_there_is_a_new_library(stocked):
    stocked.move(JAZZ, "Loud/jazz0.flac")
    stocked.scan()
    copy = shutil.copytree(stocked.root, stocked.folder / "Copy")
    assert stocked.json("--library", copy, "status")["tracks"] == 0
    assert len(stocked.json("lessons")) == 1


def test_a_title_and_a_length_in_common_do_not_make_the_same_track(sandbox):
    sandbox.add("Bar jazz/01.flac", "jazz", title="Track 01")
    sandbox.scan()
    (sandbox / "Bar jazz/01.flac").unlink()
    sandbox.add("Loud/01.flac", "rock", title="Track 01")
    assert (sandbox.scan()["missing"], sandbox.moves()) == (1, [])
