"""Connecting to MPD, and watching what it plays.

The browser imports this package when it starts, so python-mpd2 is imported only by the functions
that use it.
"""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..errors import IntegrationError, printable
from .mpd_names import Song

if TYPE_CHECKING:
    from mpd import MPDClient

_DEFAULT_PORT = "6600"
# A server that has to wake its disks still answers within this time.
_TIMEOUT_SECONDS = 5.0
# Polling this often tells listening from seeking, and costs next to nothing.
_POLL_SECONDS = 0.5
# Reconnecting at least this often misses little of the first track after MPD starts.
_RETRY_SECONDS = 5.0


class UnreachableError(IntegrationError):
    """MPD is not running, or does not answer."""


@dataclass(frozen=True)
class Address:
    """Where MPD listens, and its password.

    `host` is a host name, a socket's path, or "@" followed by the name of an abstract socket.
    """

    host: str
    port: int
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return printable(
            self.host if self.host.startswith(("/", "@")) else f"{self.host}:{self.port}"
        )


def find_address(environment: Mapping[str, str]) -> Address:
    """Return MPD's address from MPD_HOST and MPD_PORT, by the same rules as libmpdclient."""
    host, port = environment.get("MPD_HOST", ""), environment.get("MPD_PORT", "")
    password = ""
    if "@" in host and not host.startswith(("@", "/")):
        password, host = host.split("@", 1)
    if not host and not port:
        sockets = (f"{environment.get('XDG_RUNTIME_DIR', '/run')}/mpd/socket", "/run/mpd/socket")
        host = next(filter(os.path.exists, sockets), "")
    port = port or _DEFAULT_PORT
    if not (port.isdecimal() and len(port) <= len("65535") and 0 < int(port) < 65536):
        raise IntegrationError(f"MPD_PORT is {printable(port)}. Set it to a port's number.")
    return Address(os.path.expanduser(host) or "localhost", int(port), password)


@contextlib.contextmanager
def connection() -> Iterator["MPDClient"]:
    """Connect to MPD, and turn any failure within the block into an IntegrationError."""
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
        raise IntegrationError(f"MPD at {address} says: {printable(error.msg)}. {remedy}") from None
    except (OSError, MPDError, UnicodeError) as error:
        cause = printable(getattr(error, "strerror", None) or str(error))
        raise UnreachableError(
            f"Cannot reach MPD at {address}: {cause}. Start it, or set MPD_HOST and MPD_PORT."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            client.disconnect()


@dataclass(frozen=True)
class Playback:
    """The state of MPD's player at one moment. Times are in seconds."""

    state: str  # "play", "pause" or "stop"
    song: Song  # the current one, with its "id" and its "pos" in the queue, or empty
    elapsed: float
    duration: float
    queue_length: int
    queue_version: str  # changes whenever the queue does
    random: bool


def playback(client: "MPDClient") -> Playback:
    """Return the state of the player, which is read in one request."""
    client.command_list_ok_begin()
    client.status()
    client.currentsong()
    status, song = client.command_list_end()
    return Playback(
        state=status["state"],
        song=song,
        elapsed=float(status.get("elapsed", 0)),
        duration=float(status.get("duration", 0)),
        queue_length=int(status["playlistlength"]),
        queue_version=status["playlist"],
        random=status["random"] == "1",
    )


def poll(on_playback: Callable[["MPDClient", Playback], None], stop: threading.Event) -> None:
    """Pass on the player's state at short intervals, until `stop` is set.

    While MPD cannot be reached it keeps connecting. Other failures, such as a refused password,
    are raised.
    """
    pause = 0.0
    while not stop.wait(pause):
        pause = min(2 * pause + _POLL_SECONDS, _RETRY_SECONDS)
        with contextlib.suppress(UnreachableError), connection() as client:
            while not stop.is_set():
                on_playback(client, playback(client))
                pause = _POLL_SECONDS
                stop.wait(pause)
