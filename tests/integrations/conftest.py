"""Real players, started for one test, and tracks with awkward names."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from mpd import MPDClient

from tunetree.audio.synthesis import synthesise, write_audio


def _wait_for(condition):
    deadline = time.monotonic() + 20
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


@pytest.fixture
def wait_for():
    return _wait_for


@pytest.fixture
def track(tmp_path):
    """Write a track at a path within the folder "music"."""

    def write(name, seconds=0.2):
        path = tmp_path / "music" / name
        write_audio(path, synthesise("piano", 0, seconds=seconds))
        return path

    return write


@pytest.fixture
def odd_tracks(track):
    """MPD can name all but the last two, as its protocol is lines of UTF-8."""
    names = [
        "#1 & <b>.wav",
        "-100%25 ?.wav",
        " Live: a\\b.wav",
        'Jóga "夜".wav',
        "x" * 251 + ".wav",
    ]
    return [track(name) for name in (*names, "two\nlines.wav", os.fsdecode(b"caf\xe9.wav"))]


@pytest.fixture
def mpv_arguments():
    if not shutil.which("mpv"):
        pytest.skip("mpv is not installed")
    return ["--no-config", "--ao=null", "--load-scripts=no"]


class Mpd:
    """An MPD with no sound output, on a loopback port and a socket of its own."""

    def __init__(self, home):
        self.home, self.socket, self.process = home, str(home / "socket"), None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start(self, music_folder, settings=""):
        (self.home / "mpd.conf").write_text(f"""
            music_directory "{music_folder}"
            db_file "{self.home}/database"
            bind_to_address "127.0.0.1"
            bind_to_address "{self.socket}"
            port "{self.port}"
            zeroconf_enabled "no"
            {settings}
            audio_output {{
                type "null"
                name "null"
            }}
        """)
        command = ["mpd", "--no-daemon", "--stderr", self.home / "mpd.conf"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        self.client = _wait_for(self._connect)
        if "password" in settings:
            self.client.password("secret")
        self.client.update()
        _wait_for(lambda: "updating_db" not in self.client.status())

    def stop(self):
        if self.process:
            self.client.disconnect()
            self.process.kill()
            self.process.wait()

    def queue(self):
        return [song["file"] for song in self.client.playlistinfo()]

    def _connect(self):
        client = MPDClient()
        try:
            client.connect(self.socket)
        except OSError:
            return None
        return client


@pytest.fixture
def mpd(monkeypatch):
    if not shutil.which("mpd"):
        pytest.skip("mpd is not installed")
    with tempfile.TemporaryDirectory() as home:  # pytest's own is too long for a socket's path
        server = Mpd(Path(home))
        monkeypatch.setenv("MPD_HOST", "127.0.0.1")
        monkeypatch.setenv("MPD_PORT", str(server.port))
        yield server
        server.stop()
