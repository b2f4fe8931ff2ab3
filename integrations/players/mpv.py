"""Playing tracks through an mpv of our own, over its JSON protocol."""

import contextlib
import json
import os
import socket
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from platformdirs import user_config_path

from ..errors import IntegrationError, shown
from .play_counter import OnPlayed, PlayCounter

# The user's mpv.conf chooses the audio device, the volume and the filters. These undo whatever
# else it may say. An option that mpv does not know stops it, so all are known since 0.33.
_ARGUMENTS = (
    "--idle=yes --no-terminal --no-video --force-window=no --ytdl=no "
    # The socket and the files that belong to the user's own mpv.
    "--input-ipc-server= --log-file= --dump-stats= --stream-record= --stream-dump= --o= "
    "--resume-playback=no "
    # Scripts and conditional profiles can set any option later, and add to the playlist.
    "--load-scripts=no --scripts-clr --load-auto-profiles=no --use-filedir-conf=no "
    "--loop-playlist=no --shuffle=no --pause=no --audio-file-auto=no"
)
# Given with each track, as a profile such as [extension.mp3] wins over the command line.
_TRACK_OPTIONS = {
    "start": "none",
    "end": "none",
    "length": "none",
    "speed": "1",
    "loop-file": "no",
    "ab-loop-a": "no",
    "ab-loop-b": "no",
    "keep-open": "no",
    "save-position-on-quit": "no",
}
# Options that only later releases know. An earlier one ignores a request to set them.
_NEWER_OPTIONS = ("autocreate-playlist", "save-watch-history")
# Where mpv-mpris is installed. It is the one script that is loaded, since it serves the media keys.
_MPRIS_SCRIPTS = (user_config_path("mpv") / "scripts/mpris.so", Path("/etc/mpv/scripts/mpris.so"))
_WATCHED = ("path", "duration", "pause", "time-pos")
_QUIT_SECONDS = 1.0  # mpv quits within milliseconds, unless it is stuck on a dead mount

_Command = Sequence[object] | dict[str, object]


@dataclass(frozen=True)
class NowPlaying:
    """`position` and `duration` are in seconds, and 0 until mpv knows them."""

    path: Path
    position: float
    duration: float
    paused: bool


class Player:
    """Starts mpv at the first `play`. Only `close` waits for it.

    `on_played` is called from another thread. `arguments` are passed on to mpv.
    """

    def __init__(self, on_played: OnPlayed | None = None, *, arguments: Sequence[str] = ()) -> None:
        self._on_played, self._arguments = on_played, arguments
        chosen = {argument.lstrip("-").partition("=")[0] for argument in arguments}
        self._options = {name: v for name, v in _TRACK_OPTIONS.items() if name not in chosen}
        self._mpv: _Mpv | None = None

    def play(self, paths: Sequence[Path], start: float = 0.0) -> None:
        """Play these in order in place of what is playing, the first from `start` seconds."""
        if not paths:
            return
        if self._mpv is None or not self._mpv.running:
            self.close()
            self._mpv = _Mpv(self._on_played, self._arguments)
        self._mpv.failure = None
        first, *rest = map(os.path.abspath, paths)
        self._send(
            _load(first, "replace", self._options | {"start": f"{start:.3f}"}),
            ["set", "pause", "no"],
            *(_load(path, "append-play", self._options) for path in rest),
        )

    def toggle_pause(self) -> None:
        self._send(["cycle", "pause"])

    def seek(self, seconds: float) -> None:
        """Move forward by `seconds`, or back if they are negative."""
        self._send(["seek", seconds, "relative"])

    def next(self) -> None:
        """Go to the next track, or stop after the last."""
        self._send(["playlist-next", "force"])

    def stop(self) -> None:
        self._send(["stop"])

    def now(self) -> NowPlaying | None:
        return self._mpv.now if self._mpv else None

    def failure(self) -> str | None:
        """Return why mpv could not play something since the last `play`, if that happened."""
        return self._mpv.failure if self._mpv else None

    def close(self) -> None:
        if self._mpv:
            self._mpv.close()
            self._mpv = None

    def _send(self, *commands: _Command) -> None:
        if self._mpv:
            self._mpv.outbox.put(commands)


def _load(path: str, flags: str, options: dict[str, str]) -> _Command:
    # By name, since the order of these arguments differs between mpv's releases.
    return {"name": "loadfile", "url": path, "flags": flags, "options": options}


class _Mpv:
    """One mpv process. It quits when its socket closes, so it dies with us however we die."""

    def __init__(self, on_played: OnPlayed | None, arguments: Sequence[str]) -> None:
        self.now: NowPlaying | None = None
        self.failure: str | None = None
        self.running = True
        self.outbox: SimpleQueue[Sequence[_Command] | None] = SimpleQueue()
        self._on_played, self._hearing = on_played, PlayCounter()
        self._properties: dict[str, Any] = {}
        self._loads = 0
        self._socket, theirs = socket.socketpair()
        link = f"--input-ipc-client=fd://{theirs.fileno()}"
        scripts = [f"--script={path}" for path in _MPRIS_SCRIPTS if path.exists()]
        with theirs:
            try:
                self._process = subprocess.Popen(
                    ["mpv", *_ARGUMENTS.split(), *scripts[:1], link, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                )
            except ValueError:
                self._socket.close()
                raise IntegrationError(
                    "The setting mpv_arguments has a NUL character. Remove it."
                ) from None
            except OSError:
                self._socket.close()
                raise IntegrationError(
                    "Playing needs mpv. Install it with `sudo apt install mpv`, "
                    "`sudo dnf install mpv` or `brew install mpv`."
                ) from None
        self.outbox.put([["observe_property", 0, name] for name in _WATCHED])
        self.outbox.put([["set", name, "no"] for name in _NEWER_OPTIONS])
        for job in (self._write, self._read):
            threading.Thread(target=job, name="mpv", daemon=True).start()

    def close(self) -> None:
        self.outbox.put(None)
        self._process.terminate()
        try:
            self._process.wait(_QUIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._socket.close()

    def _write(self) -> None:
        with contextlib.suppress(OSError):
            for commands in iter(self.outbox.get, None):
                for command in commands:
                    # mpv takes the bytes of a name that is not UTF-8 as they are.
                    line = json.dumps({"command": command}, ensure_ascii=False) + "\n"
                    self._socket.sendall(os.fsencode(line))

    def _read(self) -> None:
        try:
            with contextlib.suppress(OSError), self._socket.makefile("rb") as lines:
                for line in lines:
                    with contextlib.suppress(json.JSONDecodeError):  # cut short by mpv's death
                        self._handle(json.loads(os.fsdecode(line)))
        finally:
            self.failure = "mpv quit. Run it in a terminal to see why; 0.33 or later is needed."
            self.now, self.running = None, False

    def _handle(self, message: dict[str, Any]) -> None:
        properties, event = self._properties, message.get("event")
        if event == "start-file":
            self._loads += 1
            properties["time-pos"] = None
        elif event == "end-file" and message.get("reason") == "error":
            self.failure = f"mpv cannot play it: {shown(message.get('file_error', 'no reason'))}."
        elif event == "property-change":
            properties[message["name"]] = message.get("data")
        if not properties.get("path"):
            self.now = None
            return
        position, duration = properties.get("time-pos") or 0.0, properties.get("duration") or 0.0
        now = NowPlaying(
            Path(properties["path"]), position, duration, bool(properties.get("pause"))
        )
        self.now = now
        if self._hearing.advance((self._loads, now.path), position, duration) and self._on_played:
            self._on_played(now.path, self._hearing.began)
