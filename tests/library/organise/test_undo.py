"""Undoing a filing, whatever has happened since, and ending or resuming one that is cut short."""

import gzip
import os
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.engine.identity.test_stable_ids import retag
from tests.filing_support import EXTRAS, Crash, album, fail_at, listing
from tests.sandbox import wait_until
from tunetree.engine.filing import execution, safe_move
from tunetree.engine.loop import Engine
from tunetree.engine.options import Options
from tunetree.library import open_library
from tunetree.storage.user_data import journal

pytestmark = pytest.mark.usefixtures("inline_children")

JAZZ, RED = "inbox/jazz5.flac", "inbox/Trio/Red"


@pytest.fixture
def with_album(stocked):
    album(stocked, RED, "Trio", "Red", extras=EXTRAS)
    stocked.scan()
    return stocked


@pytest.mark.parametrize("scanned", [False, True])
def test_another_file_at_a_filed_name_stays_and_a_retagged_track_goes_back(with_album, scanned):
    music = with_album
    music.run("file", RED, "--to", "Loud")
    retag(music / "Loud/Red/01.flac", title="Renamed")
    music.add("Loud/Red/02.flac", "rock")
    (music / "Loud/Red/cover.jpg").write_text("another picture")
    if scanned:
        music.scan()
    assert "another file has its name" in music.refusal("undo")
    assert sorted(listing(music, "Loud/Red")) == ["02.flac", "cover.jpg"]
    assert {"01.flac", "Scans/back.png"} <= listing(music, RED).keys()
    assert "nothing to undo" in music.refusal("undo")


def test_an_album_goes_back_whole_or_not_at_all_from_wherever_it_is(with_album, monkeypatch):
    music, before = with_album, listing(with_album)
    music.run("file", RED, "--to", "Loud")
    music.move("Loud/Red", "Loud/Trio - Red")
    music.scan()
    filed = listing(music)
    fail_at(monkeypatch, "rip.log", PermissionError(13, "Permission denied"))
    assert "undo again" in music.refusal("undo")
    assert listing(music) == filed
    music.run("undo")
    assert listing(music) == before


@pytest.mark.parametrize(
    ("folder", "mode"), [("Loud", "move"), ("Loud", "copy"), ("inbox", "move"), ("inbox", "copy")]
)
def test_undo_waits_for_an_unplugged_disk(stocked, folder, mode):
    disk = (stocked / folder).rename(stocked.folder / "disk")
    (stocked / folder).symlink_to(disk)
    stocked.scan()
    stocked.run("filing", mode)
    stocked.run("file", JAZZ, "--to", "Loud")
    away = disk.rename(stocked.folder / "away")
    assert "out of reach" in stocked.refusal("undo")
    stocked.scan()
    assert "out of reach" in stocked.refusal("undo")
    away.rename(disk)
    stocked.run("undo")
    assert ((stocked / JAZZ).exists(), (stocked / "Loud/jazz5.flac").exists()) == (True, False)


def test_a_file_that_undo_gave_up_is_put_back_once_it_turns_up(stocked):
    stocked.run("file", JAZZ, "--to", "Loud")
    away = (stocked / "Loud/jazz5.flac").rename(stocked.folder / "away.flac")
    assert "no longer there" in stocked.refusal("undo")
    away.rename(stocked / "Loud/jazz5.flac")
    stocked.run("undo")
    assert (stocked / JAZZ).exists()


def test_undo_passes_over_filings_with_no_track_to_put_back(stocked):
    stocked.run("file", JAZZ, "--to", "Loud")
    stocked.run("file", "inbox/rock5.flac", "--to", "Loud")
    stocked.move("Loud/rock5.flac", "inbox/rock5.flac")
    stocked.scan()
    assert "moved 0 tracks" in stocked.run("file", "Loud/jazz5.flac", "--to", "Loud")
    stocked.run("undo")
    assert (stocked / JAZZ).exists()


def test_the_order_of_acts_survives_a_clock_that_is_set_back(stocked, monkeypatch):
    stocked.run("teach", "together", JAZZ, "inbox/rock5.flac")
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() - 3600)
    stocked.run("file", "inbox/house5.flac", "--to", "Loud")
    monkeypatch.setattr(time, "time", lambda: now() - 7200)
    stocked.run("teach", "apart", JAZZ, "inbox/rock5.flac")
    taught = [(lesson["kind"], lesson["overruled"]) for lesson in stocked.json("lessons")]
    assert taught == [("together", True), ("move", False), ("apart", False)]
    assert "does not belong" in stocked.run("undo")
    assert "undid the filing" in stocked.run("undo")


def test_undoing_a_copy_gives_its_plays_to_the_original(stocked, tmp_path):
    stocked.run("filing", "copy")
    stocked.run("file", JAZZ, "--to", "Loud")
    (tmp_path / "plays.csv").write_text("time,path\n1700000000,Loud/jazz5.flac\n")
    stocked.run("import", "plays", tmp_path / "plays.csv")
    stocked.run("undo")
    assert (stocked.tracks()[JAZZ]["plays"], stocked.moves()) == (1, [])


def test_a_copied_album_is_kept_whole_once_an_original_is_gone(with_album):
    with_album.run("filing", "copy")
    with_album.run("file", RED, "--to", "Loud")
    (with_album / RED / "02.flac").unlink()
    before = listing(with_album)
    assert "no longer a spare copy" in with_album.refusal("undo")
    assert listing(with_album) == before


@pytest.mark.parametrize("mode", ["move", "copy"])
def test_a_crash_in_a_filing_or_in_its_undo_is_resumed(with_album, monkeypatch, mode):
    music, before, contents = with_album, listing(with_album), listing(with_album, RED)
    music.run("filing", mode)
    music.run("teach", "place", JAZZ, "Party")
    fail_at(monkeypatch, "01.flac", Crash, after=True)
    with pytest.raises(Crash):
        music.run("file", RED, "--to", "Loud")
    tracks = music.scan()["tracks"]
    assert listing(music, "Loud/Red") == contents
    assert tracks == len(list(music.root.rglob("*.flac")))

    def crash_after_removing(copy, original):
        safe_move.remove_copy(copy, original)
        if copy.endswith("01.flac"):
            raise Crash

    with monkeypatch.context() as patched:
        fail_at(patched, "01.flac", Crash, after=True)
        patched.setattr(execution, "remove_copy", crash_after_removing)
        with pytest.raises(Crash):
            music.run("undo")
    assert "undid the filing of 2 tracks" in music.run("undo")
    assert (listing(music), music.scan()["missing"]) == (before, 0)
    assert [lesson["kind"] for lesson in music.json("lessons")] == ["place"]


def test_ctrl_c_ends_a_filing_with_each_album_whole(with_album, monkeypatch):
    music = with_album
    album(music, "inbox/Blue", "Duo", "Blue", names=("a", "b"))
    music.scan()
    before, red = listing(music), listing(music, RED)
    fail_at(monkeypatch, "01.flac", KeyboardInterrupt, after=True)
    result = music.attempt("file", "inbox", "--to", "Loud")
    assert (result.code, "moved 2 tracks" in result.out) == (130, True)
    music.scan()
    assert (listing(music, RED), (music / JAZZ).exists()) == (red, True)
    assert [path.name for path in (music / "Loud").iterdir() if path.is_dir()] == ["Blue"]
    music.run("undo")
    assert listing(music) == before


def test_ctrl_c_ends_a_filing_that_another_process_carries_out(stocked, monkeypatch):
    before, moved = listing(stocked), []
    with closing(open_library()) as library, library.state_dirs.engine_lock.attempt():
        command = stocked.start(
            *("file", "inbox", "--to", "Loud"),
        )
        (planned,) = wait_until(lambda: journal.unfinished(library.db))

        def interrupted(old_path, new_path, *, keep):
            safe_move.move_or_copy(old_path, new_path, keep=keep)
            if not moved:
                command.send_signal(signal.SIGINT)
                wait_until(lambda: journal.is_cancelled(library.db, planned.id))
            moved.append(old_path)

        monkeypatch.setattr(execution, "move_or_copy", interrupted)
        with closing(
            Engine(library.db, library.state_dirs, Options(), serves_up_to="update")
        ) as engine:
            engine.step()
    assert command.wait() == 130
    stocked.scan()
    assert len(os.listdir(stocked / "inbox")) == 5
    stocked.run("undo")
    assert listing(stocked) == before


def test_a_filing_of_format_1_can_be_undone(sandbox):
    filed = sandbox.add("Loud/rock3.flac", "rock")
    sandbox.scan()
    with closing(open_library()) as library:
        path, sound = library.state_dirs.database, library.db.value("SELECT sound FROM tracks")
    fixture = Path(__file__).parents[2] / "storage/version_1.db.gz"
    path.write_bytes(gzip.decompress(fixture.read_bytes()))
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE facts SET value = ? WHERE name = 'root'", (bytes(sandbox.root),))
        old.execute("UPDATE tracks SET sound = ? WHERE name = ?", (sound, b"rock3.flac"))
        old.execute("DELETE FROM lessons WHERE filing_id IS NULL")
        old.execute("DELETE FROM lesson_tracks WHERE lesson_id NOT IN (SELECT id FROM lessons)")
    assert "undid the filing of 1 track" in sandbox.run("undo")
    assert (filed.exists(), (sandbox / "inbox/rock3.flac").exists()) == (False, True)


def test_a_filing_comes_after_moves_that_no_scan_had_seen(stocked):
    stocked.move("inbox/rock5.flac", "Loud/rock5.flac")
    stocked.run("file", JAZZ, "--to", "Late")
    stocked.move("Late", "Night")
    stocked.run("undo")
    assert (stocked / JAZZ).exists()
    assert stocked.moves() == [(["Loud/rock5.flac"], "inbox", "Loud")]


def test_a_track_that_was_converted_since_goes_back_in_its_new_format(stocked):
    stocked.add("inbox/song.flac", seed=1)
    stocked.scan()
    stocked.run("file", "inbox/song.flac", "--to", "Loud")
    (stocked / "Loud/song.flac").unlink()
    stocked.add("Loud/song.mp3", seed=1)
    stocked.scan()
    stocked.run("undo")
    assert list(stocked.tracks("song")) == ["inbox/song.mp3"]


def test_undo_leaves_a_copy_that_took_the_place_of_a_deleted_file(stocked):
    stocked.run("file", "inbox/jazz5.flac", "--to", "Loud")
    stocked.copy("Loud/jazz5.flac", "Phone/jazz5.flac")
    stocked.scan()
    (stocked / "Loud/jazz5.flac").unlink()
    assert stocked.scan()["missing"] == 0
    before, result = listing(stocked), stocked.attempt("undo")
    assert "no longer there" in result.out + result.err
    assert listing(stocked) == before


@pytest.mark.parametrize("mode", ["move", "copy"])
def test_an_undo_follows_the_taste_folders_that_were_renamed_since(stocked, mode):
    stocked.configure(f'filing = "{mode}"')
    before = listing(stocked, "Loud"), listing(stocked, "Bar jazz")
    stocked.run("file", "Loud/rock0.flac", "--to", "Bar jazz")
    stocked.move("Loud", "Rock")
    stocked.move("Bar jazz", "Lounge")
    stocked.scan()
    stocked.run("undo")
    assert (listing(stocked, "Rock"), listing(stocked, "Lounge")) == before
    assert not (stocked / "Loud").exists()


def test_a_track_that_returns_to_where_a_guess_put_it_is_unconfirmed_again(stocked):
    stocked.run("filing", "move")
    stocked.run("file", "--suggested", "--min-confidence", 0)
    guessed = stocked.tracks("is:unconfirmed").keys()
    stocked.run("file", stocked / min(guessed), "--to", "Elsewhere")
    assert len(stocked.tracks("is:unconfirmed")) == len(guessed) - 1
    stocked.run("undo")
    assert stocked.tracks("is:unconfirmed").keys() == guessed
    stocked.run("undo")
    assert stocked.tracks("is:unconfirmed") == {}
