"""The player, against the real mpv."""

import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.sandbox import wait_until
from tunetree.integrations.errors import IntegrationError
from tunetree.integrations.players import Media, Player
from tunetree.integrations.players.play_counter import PlayCounter


@pytest.fixture
def played():
    return []


@pytest.fixture
def player(played, mpv_arguments):
    player = Player(lambda media, _time: played.append(media.path), arguments=mpv_arguments)
    yield player
    player.close()


def play_through(player, paths):
    """Play some files to their end, and return the changes of track."""
    first, *rest = (Media(number, path) for number, path in enumerate(paths))
    player.play(first)
    player.arrange([], first, rest)
    wait_until(lambda: player.now is None)
    return player.take_changes()


def test_it_starts_midway_pauses_seeks_and_stops(player, played, track):
    first, second = Media(1, track("a.wav", 60)), Media(2, track("b.wav", 50))
    player.play(first, start=35)
    wait_until(lambda: player.now.position >= 35 and player.now.duration == 60)
    player.toggle_pause()
    player.seek(-20)
    wait_until(lambda: 14 < player.now.position < 30 and player.now.paused)
    player.play(second)
    wait_until(lambda: player.now.duration == 50 and not player.now.paused)
    assert player.now.position < 10
    player.stop()
    assert (player.now, player.take_changes(), played) == (None, [], [])


def test_tracks_with_any_name_are_played_and_counted_once(player, played, track, tmp_path):
    tracks = [track("-a: b\n\udce9.wav", 1.2), track('"夜" \\.wav', 1.2)]
    changes = play_through(player, [tracks[0], tmp_path / "gone.mp3", tracks[1]])
    assert played == tracks
    assert [(c.outcome, bool(c.error), c.started and c.started.id) for c in changes] == [
        ("finished", False, 1),
        ("failed", True, 2),
        ("finished", False, None),
    ]


@pytest.fixture
def mpv_home(mpv_arguments, monkeypatch):
    """A folder from which mpv reads its mpv.conf, and in which it keeps its resume files."""
    # pytest's temporary folder is too long for a socket's path.
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("MPV_HOME", home)
        yield Path(home)


def test_the_socket_and_files_of_the_users_other_mpv_are_left_alone(mpv_home, track):
    files = ["log-file", "dump-stats", "stream-record", "stream-dump", "o"]
    (mpv_home / "mpv.conf").write_text(
        f"ao=null\ninput-ipc-server={mpv_home}/socket\nsave-position-on-quit\n"
        + "".join(f"{option}={mpv_home}/{option}.wav\n" for option in files)
        + "[extension.wav]\nsave-position-on-quit\n"
    )
    for option in files:
        (mpv_home / f"{option}.wav").write_text("mine")
    (mpv_home / "scripts").mkdir()
    (mpv_home / "scripts/history.lua").write_text(f'io.open("{mpv_home}/history", "w")')

    def state():
        return {path: (path.stat().st_ino, path.stat().st_size) for path in mpv_home.rglob("*")}

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(mpv_home / "socket"))
        before = state()
        with closing(Player()) as player:
            player.play(Media(1, track("a.wav", 30)), start=5)
            wait_until(lambda: not player.now or player.now.position > 5)
            assert player.take_changes() == []
        assert state() == before


@pytest.mark.parametrize("section", ["", "[extension.wav]", "[music]\nprofile-cond=duration>0"])
def test_each_track_plays_once_and_whole_whatever_mpv_conf_says(mpv_home, track, played, section):
    (mpv_home / "mpv.conf").write_text(
        f"ao=null\nloop-playlist\nshuffle\npause\nreset-on-next-file=pause\n{section}\n"
        "loop-file\nkeep-open=always\nstart=90%\nlength=0.1\nspeed=0.01\nab-loop-a=0\nab-loop-b=0.1\n"
    )
    tracks = [track("a.wav", 1.2), track("b.wav", 1.2)]
    with closing(Player(lambda media, _time: played.append(media.path))) as player:
        play_through(player, tracks)
    assert played == tracks


def test_it_starts_another_mpv_if_one_dies(player, track):
    others = set(psutil.Process().children())
    player.play(song := Media(1, track("a.wav", 30)))
    wait_until(lambda: player.now.duration)
    (mpv,) = set(psutil.Process().children()) - others
    mpv.kill()
    assert "mpv quit" in wait_until(player.take_changes)[0].error
    player.play(song)
    wait_until(lambda: player.now.duration)


def test_mpv_dies_with_its_parent(track, mpv_arguments):
    script = (
        "import sys; from tunetree.integrations.players import Media, Player\n"
        "Player(arguments=sys.argv[2:]).play(Media(1, sys.argv[1])); print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, track("a.wav", 60), *mpv_arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (mpv,) = psutil.Process(parent.pid).children()
        parent.kill()

    def gone():
        try:
            return mpv.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(gone)


def test_without_mpv_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(IntegrationError, match="apt install mpv"):
        Player().play(Media(1, tmp_path / "a.mp3"))


def test_a_play_counts_at_half_a_track_or_four_minutes_and_seeking_is_not_listening():
    def counted(positions, duration):
        counter = PlayCounter()
        return [at for at in positions if counter.advance("track", at, duration)]

    assert counted([*range(100), *range(100)], 100) == [50, 50]
    assert counted(range(3600), 3600) == [240]
    assert counted([0, 1, *range(70, 100)], 100) == []


def test_a_track_that_waits_paused_begins_when_it_is_first_heard(monkeypatch):
    counter = PlayCounter()
    for now, position in [(0, 0), (86_400, 0), *((86_400 + at, at) for at in range(1, 60))]:
        monkeypatch.setattr(time, "time", lambda now=now: now)
        counter.advance("track", position, 100)
    assert counter.began == 86_400
