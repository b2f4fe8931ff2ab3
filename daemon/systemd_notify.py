"""Telling systemd how the daemon is doing (see sd_notify(3))."""

import contextlib
import os
import socket
import time


class Notifier:
    """Does nothing unless systemd, or a stand-in, has set NOTIFY_SOCKET."""

    def __init__(self) -> None:
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        # A third of the time allowed, so that one late beat does no harm.
        self._beat_every = int(os.environ.get("WATCHDOG_USEC", "0")) / 3e6
        self._beat_at = 0.0
        self._status = ""

    def send(self, message: str) -> None:
        if self._address:
            with (
                contextlib.suppress(OSError),
                socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link,
            ):
                link.sendto(os.fsencode(message), socket.MSG_DONTWAIT, self._address)

    def beat(self) -> None:
        if self._beat_every and time.monotonic() >= self._beat_at:
            self._beat_at = time.monotonic() + self._beat_every
            self.send("WATCHDOG=1")

    def status(self, text: str) -> None:
        if text != self._status:
            self._status = text
            self.send(f"STATUS={' '.join(text.split())}")
