"""Plays and lessons stay with the recording that earned them."""

import os
import shutil

import pytest

from tests.engine.identity.test_stable_ids import retag
from tunetree.engine.analysis import jobs
from tunetree.engine.analysis.worker_pool import Workers
from tunetree.engine.identity import relinking

pytestmark = pytest.mark.usefixtures("inline_children")

SONG = "inbox/song.flac"
TAGS = {"title": "Song", "artist": "Band"}


@pytest.fixture
def played(stocked, monkeypatch):
    """A library in which SONG has a play and a lesson, and no copy counts as a move."""
    monkeypatch.setattr(relinking, "COPY_WINDOW_S", 0)
    stocked.add(SONG, seed=1, seconds=8, **TAGS)
    stocked.scan()
    stocked.play(SONG)
    stocked.run("teach", "place", stocked / SONG, "Party")
    return stocked


def history_at(library):
    """Return the path and state of the track that has the play, which also has the lesson."""
    ((path, track),) = library.tracks("plays:1").items()
    (lesson,) = (lesson for lesson in library.json("lessons") if lesson["kind"] == "place")
    assert lesson["tracks"] == [track["path"]]
    return path, track["state"]


@pytest.mark.parametrize("tags", [{}, TAGS], ids=["untagged", "same tags"])
@pytest.mark.parametrize("path", [SONG, "inbox/song.mp3", "Loud/other.flac"])
def test_another_song_of_the_same_length_inherits_nothing(played, path, tags):
    original = played.move(SONG, "../away.flac") if path != SONG else played.copy(SONG, "../away")
    played.add(path, seed=2, seconds=8, **tags)
    assert played.scan()["missing"] == 1
    assert history_at(played) == (SONG, "missing")
    assert played.tracks("-is:missing")[path]["plays"] == 0
    shutil.copyfile(original, played / "inbox/back.flac")
    assert played.scan()["missing"] == 0
    assert history_at(played) == ("inbox/back.flac", "analysed")


@pytest.mark.parametrize("path", [SONG, "inbox/song.mp3", "Band/Album/01.ogg"])
def test_another_encoding_keeps_the_id_and_the_history(played, path):
    track = played.ids()[SONG]
    (played / SONG).unlink()
    played.add(path, seed=1, seconds=8, rate=44100, **TAGS)
    assert played.scan()["missing"] == 0
    assert (history_at(played), played.ids()[path]) == ((path, "analysed"), track)


def test_a_download_that_was_played_half_way_keeps_its_play_when_it_is_whole(sandbox):
    whole = sandbox.add("song.mp3", seconds=20).read_bytes()
    (sandbox / "song.mp3").write_bytes(whole[: len(whole) // 2])
    sandbox.scan()
    sandbox.play("song.mp3")
    (sandbox / "song.mp3").write_bytes(whole)
    assert sandbox.scan()["missing"] == 0
    assert sandbox.tracks()["song.mp3"]["plays"] == 1


def test_a_file_that_cannot_be_read_for_a_while_gives_its_history_to_no_other_song(
    played, monkeypatch
):
    with monkeypatch.context() as patched:
        patched.setattr(jobs, "probe", os.truncate)  # Any call with a Stat fails.
        retag(played / SONG, comments="changed")
        assert played.scan()["failed"] == 1
    played.add(SONG, seed=2, seconds=8, **TAGS)
    played.scan()
    assert history_at(played) == (SONG, "missing")


@pytest.mark.parametrize("suffix", ["flac", "mp3"])
def test_history_follows_a_copy_whose_original_goes_much_later(played, suffix):
    copy, track = f"Band/Album/01 Fixed.{suffix}", played.ids()[SONG]
    played.add(copy, seed=1, seconds=8, title="Fixed", artist="Band", album="Album")
    played.scan()
    assert history_at(played) == (SONG, "analysed")
    (played / SONG).unlink()
    assert played.scan()["missing"] == 0
    assert (history_at(played), played.ids()[copy]) == ((copy, "analysed"), track)
    assert len(played.json("lessons")) == 1


def test_history_follows_a_copy_that_the_first_scan_found_too(sandbox):
    sandbox.add(SONG)
    sandbox.copy(SONG, "Band/song.flac")
    sandbox.scan()
    sandbox.play(SONG)
    (sandbox / SONG).unlink()
    assert sandbox.scan()["missing"] == 0
    assert sandbox.tracks()["Band/song.flac"]["plays"] == 1


def test_a_retagged_and_moved_file_comes_before_an_earlier_copy(played):
    played.copy(SONG, "Loud/copy.flac")
    played.scan()
    retag(played.move(SONG, "inbox/renamed.flac"), comments="x" * 20_000)
    played.scan()
    assert history_at(played) == ("inbox/renamed.flac", "analysed")


@pytest.mark.parametrize("window", [0, 60])
def test_a_copy_does_not_take_the_history_of_an_unplugged_original(played, monkeypatch, window):
    monkeypatch.setattr(relinking, "COPY_WINDOW_S", window)
    played.move(SONG, "../disk/song.flac")
    (played / "inbox/Disk").symlink_to(played.folder / "disk")
    played.scan()
    played.add("Phone/song.mp3", seed=1, seconds=8, **TAGS)
    played.scan()
    played.move("../disk", "../unplugged")
    assert played.scan()["missing"] == 1
    played.move("../unplugged", "../disk")
    played.scan()
    assert history_at(played) == ("inbox/Disk/song.flac", "analysed")


def test_no_file_is_read_again_when_a_mount_gives_new_inodes(stocked, monkeypatch):
    ids = stocked.ids()
    shutil.copytree(stocked.root, stocked.folder / "remounted")
    stocked.root.rename(stocked.folder / "unmounted")
    (stocked.folder / "remounted").rename(stocked.root)
    read = []
    submit = Workers.submit
    monkeypatch.setattr(Workers, "submit", lambda *call: (read.append(call[1].path), submit(*call)))
    retag(stocked / "Loud/rock0.flac", title="Changed")
    stocked.scan()
    assert (read, stocked.ids()) == ([str(stocked / "Loud/rock0.flac")], ids)


def test_history_follows_a_track_that_is_converted_retitled_and_renamed_at_once(played):
    (played / SONG).unlink()
    played.add("Other/01 Fixed.mp3", seed=1, seconds=8, title="Fixed", artist="Other")
    assert played.scan()["missing"] == 0
    assert history_at(played) == ("Other/01 Fixed.mp3", "analysed")


def test_an_original_that_returns_gets_its_history_back_from_a_copy(played):
    track = played.ids()[SONG]
    played.add("Phone/song.mp3", seed=1, seconds=8, **TAGS)
    played.scan()
    played.move(SONG, "../away.flac")
    played.scan()
    played.move("../away.flac", SONG)
    assert played.scan()["missing"] == 0
    assert (history_at(played), played.ids()[SONG]) == ((SONG, "analysed"), track)
    assert played.tracks()["Phone/song.mp3"]["title"] == "Song"


@pytest.mark.parametrize("copy", [shutil.copyfile, shutil.copy2])
def test_a_copy_that_comes_while_a_disk_is_unplugged_is_no_move(stocked, copy):
    stocked.move("Loud", "../disk")
    (stocked / "Loud").symlink_to(stocked.folder / "disk")
    stocked.scan()
    stocked.play("Loud/rock0.flac")
    stocked.move("../disk", "../unplugged")
    stocked.scan()
    copy(stocked.folder / "unplugged/rock0.flac", stocked / "inbox/rock0.flac")
    stocked.scan()
    stocked.move("../unplugged", "../disk")
    stocked.scan()
    assert (stocked.moves(), list(stocked.tracks("plays:1"))) == ([], ["Loud/rock0.flac"])


def test_a_file_that_is_slowly_written_again_stays_one_track(played):
    whole = (played / SONG).read_bytes()
    for length in (0, len(whole) // 3, len(whole)):
        (played / SONG).write_bytes(whole[:length])
        status = played.scan()
    assert (status["missing"], history_at(played)) == (0, (SONG, "analysed"))


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_download_that_is_still_empty_is_no_copy_of_another_empty_file(stocked, cancelled):
    (stocked / "inbox/first.flac").touch()
    stocked.scan()
    assert stocked.tracks()["inbox/first.flac"]["error"] == "the file is empty"
    if cancelled:
        (stocked / "inbox/first.flac").unlink()
    (stocked / "Loud/second.flac").touch()
    stocked.scan()
    stocked.add("Loud/second.flac")
    stocked.scan()
    missing = ["inbox/first.flac"] if cancelled else []
    assert (stocked.moves(), list(stocked.tracks("is:missing"))) == ([], missing)


@pytest.mark.parametrize("path", ["Band/renamed.flac", "Band/song.ogg"])
def test_a_new_rip_gets_the_history_back_from_the_copy_for_a_phone(played, path):
    played.add("Phone/song.mp3", seed=1, seconds=8, **TAGS)
    played.scan()
    (played / SONG).unlink()
    played.scan()
    assert history_at(played) == ("Phone/song.mp3", "analysed")
    played.add(path, seed=1, seconds=8, **TAGS)
    assert played.scan()["missing"] == 0
    assert history_at(played) == (path, "analysed")
    assert played.tracks()["Phone/song.mp3"]["plays"] == 0
