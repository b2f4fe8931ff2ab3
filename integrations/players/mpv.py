"""Playing tracks in an mpv process that tunetree starts and controls by mpv's JSON protocol."""

import contextlib
import json
import os
import socket
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from platformdirs import user_config_path

from ..entries import ImagePart
from ..errors import IntegrationError, printable
from .play_counter import OnPlayed, PlayCounter

# The user's mpv.conf chooses the audio device, the volume and the filters. These arguments override
# its other settings. mpv exits on an unknown option, so all of them exist since 0.33.
_ARGUMENTS = (
    "--idle=yes --no-terminal --no-video --force-window=no --ytdl=no "
    # These protect the socket and the files that the user's other mpv processes write.
    "--input-ipc-server= --log-file= --dump-stats= --stream-record= --stream-dump= --o= "
    "--resume-playback=no "
    # Scripts and conditional profiles can set any option later, and add to the playlist.
    "--load-scripts=no --scripts-clr --load-auto-profiles=no --use-filedir-conf=no "
    "--loop-playlist=no --shuffle=no --pause=no --audio-file-auto=no"
)
# These are given with each track, as a profile such as [extension.mp3] overrides the command line.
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
# Only later releases have these options. They are switched off by a command, which an earlier
# release ignores.
_NEWER_OPTIONS = ("autocreate-playlist", "save-watch-history")
# mpv-mpris is installed at one of these paths. It is the only script that is loaded, because it
# makes the media keys work.
_MPRIS_SCRIPTS = (user_config_path("mpv") / "scripts/mpris.so", Path("/etc/mpv/scripts/mpris.so"))
_OBSERVED_PROPERTIES = ("path", "duration", "pause", "time-pos")
# mpv is killed if it takes longer to quit. It needs milliseconds unless a dead mount blocks it.
_QUIT_SECONDS = 1.0

_Command = Sequence[object] | dict[str, object]


@dataclass(frozen=True)
class NowPlaying:
    """The track that mpv is playing.

    `position` and `duration` are in seconds, and are 0 until mpv knows them.
    """

    path: Path
    position: float
    duration: float
    paused: bool


class Player:
    """A music player that starts mpv at the first `play`. Only `close` blocks.

    `on_played` is called from another thread for each track that counts as played. `arguments` are
    passed on to mpv.
    """

    def __init__(self, on_played: OnPlayed | None = None, *, arguments: Sequence[str] = ()) -> None:
        self._on_played, self._arguments = on_played, arguments
        overridden = {argument.lstrip("-").partition("=")[0] for argument in arguments}
        self._options = {name: v for name, v in _TRACK_OPTIONS.items() if name not in overridden}
        self._mpv: _Mpv | None = None

    def play(
        self,
        paths: Sequence[Path],
        start: float = 0.0,
        parts: Mapping[Path, ImagePart] | None = None,
    ) -> None:
        """Replace the playlist with `paths`, and play the first from `start` seconds.

        `parts` says where the songs of images among them lie.
        """
        if not paths:
            return
        if self._mpv is None or not self._mpv.running:
            self.close()
            self._mpv = _Mpv(self._on_played, self._arguments)
        self._mpv.failure = None
        urls = {path: _part_url(part) for path, part in (parts or {}).items()}
        self._mpv.song_paths.update((url, path) for path, url in urls.items())
        first, *rest = (urls.get(path) or os.path.abspath(path) for path in paths)
        self._send(
            _load_command(first, "replace", self._options | {"start": f"{start:.3f}"}),
            ["set", "pause", "no"],
            *(_load_command(path, "append-play", self._options) for path in rest),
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
        """Return the current track and position, or None if nothing is playing."""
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


def _part_url(part: ImagePart) -> str:
    """Return an edit list with one song, which mpv plays, times and seeks like a whole file."""
    length = "" if part.end is None else f",length={part.end - part.start:.6f}"
    return f"edl://%{len(os.fsencode(part.image))}%{part.image},start={part.start:.6f}{length}"


def _load_command(path: str, flags: str, options: dict[str, str]) -> _Command:
    # The arguments are named, since their order differs between mpv's releases.
    return {"name": "loadfile", "url": path, "flags": flags, "options": options}


class _Mpv:
    """One mpv process, with a thread that sends it commands and one that reads its events.

    mpv quits when its socket closes, so it ends with this process even after a crash.
    """

    def __init__(self, on_played: OnPlayed | None, arguments: Sequence[str]) -> None:
        self.now: NowPlaying | None = None
        self.failure: str | None = None
        self.running = True
        self.song_paths: dict[str, Path] = {}  # by the URL that mpv plays
        self.outbox: SimpleQueue[Sequence[_Command] | None] = SimpleQueue()
        self._on_played, self._counter = on_played, PlayCounter()
        self._properties: dict[str, Any] = {}
        self._load_count = 0
        self._socket, child_socket = socket.socketpair()
        ipc_option = f"--input-ipc-client=fd://{child_socket.fileno()}"
        scripts = [f"--script={path}" for path in _MPRIS_SCRIPTS if path.exists()]
        with child_socket:
            try:
                self._process = subprocess.Popen(
                    ["mpv", *_ARGUMENTS.split(), *scripts[:1], ipc_option, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    pass_fds=[child_socket.fileno()],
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
        self.outbox.put([["observe_property", 0, name] for name in _OBSERVED_PROPERTIES])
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
                    # The last line is incomplete if mpv dies while writing it.
                    with contextlib.suppress(json.JSONDecodeError):
                        self._handle(json.loads(os.fsdecode(line)))
        finally:
            self.failure = "mpv quit. Run it in a terminal to see why; 0.33 or later is needed."
            self.now, self.running = None, False

    def _handle(self, message: dict[str, Any]) -> None:
        """Update the current track from one of mpv's events, and report a play when it counts."""
        properties, event = self._properties, message.get("event")
        if event == "start-file":
            self._load_count += 1
            properties["time-pos"] = None
        elif event == "end-file" and message.get("reason") == "error":
            self.failure = (
                f"mpv cannot play it: {printable(message.get('file_error', 'no reason'))}."
            )
        elif event == "property-change":
            properties[message["name"]] = message.get("data")
        if not properties.get("path"):
            self.now = None
            return
        position, duration = properties.get("time-pos") or 0.0, properties.get("duration") or 0.0
        path = self.song_paths.get(properties["path"]) or Path(properties["path"])
        now = NowPlaying(path, position, duration, bool(properties.get("pause")))
        self.now = now
        if (
            self._counter.advance((self._load_count, now.path), position, duration)
            and self._on_played
        ):
            self._on_played(now.path, self._counter.began)
