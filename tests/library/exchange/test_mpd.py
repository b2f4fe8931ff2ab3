"""A real MPD's queue, with the radio in it, and MPD's database after a filing."""

import signal
import subprocess

import numpy as np
import pytest

from tests.sandbox import wait_until
from tunetree.audio.synthesis import write_audio
from tunetree.integrations.players.mpd_radio import SONGS_AHEAD

pytestmark = pytest.mark.usefixtures("inline_children")


def test_following_keeps_the_queue_filled_and_a_skip_changes_what_waits(stocked, mpd):
    def waiting():
        position = int(mpd.client.status().get("song", -1))
        songs = mpd.client.playlistinfo()[position + 1 :]
        return {song["id"]: song["file"] for song in songs} if len(songs) >= SONGS_AHEAD else {}

    mpd.start(stocked.root)
    assert "no track of the library to follow" in stocked.refusal("mpd", "--follow")
    stocked.run("mpd", "Loud/rock0.flac", "Bar jazz/jazz0.flac", "Loud/rock1.flac")
    mpd.client.play(1)
    mpd.client.pause(1)
    process = stocked.start("mpd", "--follow", stdout=subprocess.PIPE)
    users, *first = wait_until(waiting).items()
    assert users[1] == "Loud/rock1.flac"
    assert sum("jazz" in name for _, name in first) >= 3

    mpd.client.command_list_ok_begin()
    mpd.client.next()
    mpd.client.pause(1)
    mpd.client.command_list_end()
    wait_until(lambda: (songs := waiting()) and songs.keys().isdisjoint(dict(first)))
    assert mpd.queue()[:3] == ["Loud/rock0.flac", "Bar jazz/jazz0.flac", "Loud/rock1.flac"]
    assert len(set(mpd.queue())) == len(mpd.queue()) == 3 + SONGS_AHEAD

    mpd.stop()
    mpd.start(stocked.root)
    wait_until(waiting)
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.stderr.read()) == (130, "")


def test_a_playlist_is_queued_with_the_tracks_that_have_no_features(stocked, mpd):
    names = ["Loud/rock0.flac", "Loud/silence.flac"]
    write_audio(stocked / names[1], np.zeros(100))
    stocked.scan()
    stocked.refusal("playlist", "--like", stocked / names[1])
    (stocked / "list.m3u").write_text("\n".join(names))
    mpd.start(stocked.root)
    stocked.run("mpd", "--playlist", stocked / "list.m3u")
    assert mpd.queue() == names


def test_filing_and_its_undo_update_only_an_mpd_that_is_in_use(stocked, mpd, monkeypatch):
    def known():
        wait_until(lambda: "updating_db" not in mpd.client.status())
        return {entry["file"] for entry in mpd.client.listall() if "file" in entry}

    # This MPD is the one that is found when no variable names any.
    monkeypatch.delenv("MPD_HOST")
    monkeypatch.delenv("MPD_PORT")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(mpd.folder))
    (mpd.folder / "mpd").symlink_to(mpd.folder)
    mpd.start(stocked.root)
    before = known()
    stocked.run("file", "inbox/jazz5.flac", "--to", "Bar jazz")
    assert known() == before
    stocked.run("undo")

    stocked.run("mpd", "Loud/rock0.flac")
    stocked.copy("Loud/rock0.flac", "Dance/House/unseen.flac")
    stocked.run("file", "inbox/jazz5.flac", "--to", "Loud/New/Late")
    assert known() ^ before == {"inbox/jazz5.flac", "Loud/New/Late/jazz5.flac"}
    stocked.run("undo")
    assert known() == before

    mpd.stop()
    assert "moved 1 track" in stocked.run("file", "inbox/jazz5.flac", "--to", "Bar jazz")


def test_a_deleted_track_is_called_missing_and_not_blamed_on_mpd(stocked, mpd, inline_children):
    track = stocked.ids()["Loud/rock0.flac"]
    (stocked / "Loud/rock0.flac").unlink()
    stocked.scan()
    mpd.start(stocked.root)
    assert "rock0.flac is missing" in stocked.refusal("mpd", track)
