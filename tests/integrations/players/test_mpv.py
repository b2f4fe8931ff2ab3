"""The player, against the real mpv."""

import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.sandbox import wait_until
from tunetree.integrations.errors import IntegrationError
from tunetree.integrations.players.mpv import Player
from tunetree.integrations.players.play_counter import PlayCounter


@pytest.fixture
def played():
    return []


@pytest.fixture
def player(played, mpv_arguments):
    player = Player(lambda path, _time: played.append(path), arguments=mpv_arguments)
    yield player
    player.close()


def test_it_starts_midway_pauses_seeks_skips_and_stops(player, played, track):
    first, second = track("a.wav", 60), track("b.wav", 50)
    player.play([first, second], start=35)
    wait_until(lambda: (now := player.now()) and now.position >= 35 and now.duration == 60)
    player.toggle_pause()
    wait_until(lambda: player.now().paused)
    player.seek(-20)
    wait_until(lambda: 14 < player.now().position < 30)
    player.next()
    wait_until(lambda: (now := player.now()) and (now.path, now.duration) == (second, 50))
    assert player.now().position < 10
    player.play([first])
    wait_until(lambda: (now := player.now()) and now.path == first and not now.paused)
    player.stop()
    wait_until(lambda: player.now() is None)
    assert played == []


def test_tracks_with_any_name_are_played_and_counted_once(player, played, track):
    tracks = [track("-a: b\n\udce9.wav", 1.2), track('"夜" \\.wav', 1.2)]
    player.play(tracks)
    wait_until(lambda: played and player.now() is None and len(played) > 1)
    assert played == tracks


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
            player.play([track("a.wav", 30)], start=5)
            wait_until(lambda: player.failure() or ((now := player.now()) and now.position > 5))
            assert player.failure() is None
        assert state() == before


@pytest.mark.parametrize("section", ["", "[extension.wav]", "[music]\nprofile-cond=duration>0"])
def test_each_track_plays_once_and_whole_whatever_mpv_conf_says(mpv_home, track, played, section):
    (mpv_home / "mpv.conf").write_text(
        f"ao=null\nloop-playlist\nshuffle\npause\nreset-on-next-file=pause\n{section}\n"
        "loop-file\nkeep-open=always\nstart=90%\nlength=0.1\nspeed=0.01\nab-loop-a=0\nab-loop-b=0.1\n"
    )
    tracks = [track("a.wav", 1.2), track("b.wav", 1.2)]
    with closing(Player(lambda path, _time: played.append(path))) as player:
        player.play(tracks)
        wait_until(lambda: len(played) > 1 and player.now() is None)
    assert played == tracks


def test_it_says_why_nothing_plays(player, tmp_path):
    player.play([tmp_path / "gone.mp3"])
    assert "cannot play" in wait_until(player.failure)


def test_it_starts_another_mpv_if_one_dies(player, track):
    others = set(psutil.Process().children())
    player.play([song := track("a.wav", 30)])
    wait_until(player.now)
    (mpv,) = set(psutil.Process().children()) - others
    mpv.kill()
    wait_until(lambda: player.now() is None)
    player.play([song])
    assert wait_until(player.now).path == song


def test_mpv_dies_with_its_parent(track, mpv_arguments):
    script = (
        "import sys; from tunetree.integrations.players.mpv import Player\n"
        "Player(arguments=sys.argv[2:]).play(sys.argv[1:2]); print(flush=True); input()"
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
        Player().play([tmp_path / "a.mp3"])


def test_a_play_counts_at_half_a_track_or_four_minutes_and_seeking_is_not_listening():
    def counted(positions, duration):
        counter = PlayCounter()
        return [at for at in positions if counter.advance("track", at, duration)]

    assert counted([*range(100), *range(100)], 100) == [50, 50]
    assert counted(range(3600), 3600) == [240]
    assert counted([0, 1, *range(70, 100)], 100) == []
