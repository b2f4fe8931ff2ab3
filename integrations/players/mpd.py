"""Adding tracks to MPD's queue, and reporting the tracks that it plays.

The browser imports this module when it starts, so python-mpd2 is imported only by the functions
that use it.
"""

import contextlib
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ..entries import UNPRINTABLE
from ..errors import IntegrationError, shown
from .play_counter import OnPlayed, PlayCounter

if TYPE_CHECKING:
    from mpd import MPDClient

_DEFAULT_PORT = "6600"
_TIMEOUT_SECONDS = 5.0  # a server that is waking its disks answers within this
_POLL_SECONDS = 0.5  # fine enough to tell listening from seeking, and far too rare to cost anything
_RETRY_SECONDS = 5.0  # misses little of the first track after MPD starts

_Song = Mapping[str, Any]


@dataclass(frozen=True)
class Address:
    """`host` is a name, a socket's path, or "@" and the name of an abstract socket."""

    host: str
    port: int
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return shown(self.host if self.host.startswith(("/", "@")) else f"{self.host}:{self.port}")


def find_address(environment: Mapping[str, str]) -> Address:
    """Return where MPD listens, by the rules of its own client library."""
    host, port = environment.get("MPD_HOST", ""), environment.get("MPD_PORT", "")
    password = ""
    if "@" in host and not host.startswith(("@", "/")):
        password, host = host.split("@", 1)
    if not host and not port:
        sockets = (f"{environment.get('XDG_RUNTIME_DIR', '/run')}/mpd/socket", "/run/mpd/socket")
        host = next(filter(os.path.exists, sockets), "")
    port = port or _DEFAULT_PORT
    if not (port.isdecimal() and len(port) <= len("65535") and 0 < int(port) < 65536):
        raise IntegrationError(f"MPD_PORT is {shown(port)}. Set it to a port's number.")
    return Address(os.path.expanduser(host) or "localhost", int(port), password)


def enqueue_in_mpd(paths: Sequence[Path], *, root: Path, music_folder: Path | None = None) -> int:
    """Add tracks to the end of the queue, and return how many of them MPD could take.

    `music_folder` is where MPD's music folder lies on this machine. It is worked out if not given.
    """
    from mpd import CommandError, FailureResponseCode

    added = 0
    with _connection() as client:
        folder = _MusicFolder(root, music_folder)
        for path in paths:
            # The protocol is lines of UTF-8, so MPD has no name for any other file.
            if UNPRINTABLE.search(str(path)):
                continue
            try:
                # Over a local socket MPD also plays files that are not in its database.
                client.add(folder.name_of(path, client) or str(path))
                added += 1
            except CommandError as error:
                if error.errno is FailureResponseCode.PLAYLIST_MAX or "permission" in str(error):
                    raise
    if paths and not added:
        raise IntegrationError(
            f"MPD does not know {shown(paths[0])}. Run `mpc update`, and check its music folder."
        )
    return added


def follow_mpd_plays(
    on_played: OnPlayed, *, root: Path, music_folder: Path | None = None, stop: threading.Event
) -> None:
    """Report each track that MPD plays until `stop` is set, waiting for MPD while it is away."""
    folder, hearing = _MusicFolder(root, music_folder), PlayCounter()
    pause = 0.0
    while not stop.wait(pause):
        pause = min(2 * pause + _POLL_SECONDS, _RETRY_SECONDS)
        with contextlib.suppress(IntegrationError), _connection() as client:
            while not stop.is_set():
                client.command_list_ok_begin()
                client.status()
                client.currentsong()
                status, song = client.command_list_end()
                track = song.get("file") if status["state"] != "stop" else None
                position, duration = (float(status.get(key, 0)) for key in ("elapsed", "duration"))
                if hearing.advance(track, position, duration) and (path := folder.path_of(song)):
                    on_played(path, hearing.began)
                pause = _POLL_SECONDS
                stop.wait(pause)


@contextlib.contextmanager
def _connection() -> Iterator["MPDClient"]:
    from mpd import CommandError, FailureResponseCode, MPDClient, MPDError

    address = find_address(os.environ)
    client = MPDClient()
    client.timeout = _TIMEOUT_SECONDS
    try:
        client.connect(address.host, address.port)
        if address.password:
            client.password(address.password)
        yield client
    except CommandError as error:
        locked = error.errno in (FailureResponseCode.PASSWORD, FailureResponseCode.PERMISSION)
        remedy = "Set MPD_HOST to password@host." if locked else "Check its queue and its log."
        raise IntegrationError(f"MPD at {address} says: {shown(error.msg)}. {remedy}") from None
    except (OSError, MPDError, UnicodeError) as error:
        cause = shown(getattr(error, "strerror", None) or str(error))
        raise IntegrationError(
            f"Cannot reach MPD at {address}: {cause}. Start it, or set MPD_HOST and MPD_PORT."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            client.disconnect()


class _MusicFolder:
    """Translates between our paths and MPD's names, which are relative to its music folder.

    That folder may be the root, lie above or below it, or link to it, so a name and its path end
    alike. Where they share little more than a file's name, they must also agree on its mtime.
    """

    def __init__(self, root: Path, stated: Path | None) -> None:
        self._root, self._stated = root, stated
        self._learned: tuple[Path, str] | None = None  # one folder, as we and as MPD name it

    def name_of(self, path: Path, client: "MPDClient") -> str | None:
        if self._stated:
            for folder in (self._stated, self._stated.resolve()):
                if path.is_relative_to(folder):
                    return str(path.relative_to(folder))
            return None
        if self._learned and path.is_relative_to(self._learned[0]):
            name = self._learned[1] + str(path.relative_to(self._learned[0]))
            if _songs(client, name):
                return name
        own = str(path.relative_to(self._root if path.is_relative_to(self._root) else "/"))
        matches = [
            (same, len(song["file"]), song["file"], folder)
            for folder in path.parents
            for song in _songs(client, str(path.relative_to(folder)))
            if (same := _same_age(song, path)) or self._root.is_relative_to(folder)
        ]
        if matches:
            *_, name, folder = max(matches)
            self._learned = folder, ""
            return str(name)
        for song in client.search("file", f"/{own}", "window", "0:50"):
            if song["file"].endswith(f"/{own}") and _same_age(song, path):
                self._learned = self._root, song["file"].removesuffix(own)
                return str(song["file"])
        return None

    def path_of(self, song: _Song) -> Path | None:
        name = PurePosixPath(song["file"])
        if self._stated or name.is_absolute():
            return (self._stated or self._root) / name
        above = [folder / name for folder in (self._root, *self._root.parents)]
        below = [folder / name for folder in _subfolders(self._root)]
        linked = [self._root.joinpath(*name.parts[skip:]) for skip in range(1, len(name.parts))]
        sure = (path for path in (*above, *below, *linked) if _same_age(song, path))
        return next(sure, None) or next(filter(os.path.isfile, above), None)


def _songs(client: "MPDClient", name: str) -> list[_Song]:
    from mpd import CommandError, FailureResponseCode

    try:
        return [song for song in client.lsinfo(name) if song.get("file") == name]
    except CommandError as error:
        if error.errno is FailureResponseCode.PERMISSION:
            raise
        return []


def _subfolders(root: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return [Path(child) for child in os.scandir(root) if child.is_dir()]
    return []


def _same_age(song: _Song, path: Path) -> bool:
    try:
        return datetime.fromisoformat(song["last-modified"]).timestamp() == int(
            path.stat().st_mtime
        )
    except (OSError, KeyError):
        return False
