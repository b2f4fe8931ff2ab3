"""Telling systemd how the daemon is doing (see sd_notify(3))."""

import contextlib
import os
import socket
import time


class Notifier:
    """A sender of messages to systemd. It does nothing unless NOTIFY_SOCKET is set."""

    def __init__(self) -> None:
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        # This is a third of systemd's timeout, in seconds, so that one late heartbeat does no harm.
        self._heartbeat_interval = int(os.environ.get("WATCHDOG_USEC", "0")) / 3e6
        self._next_heartbeat = 0.0
        self._status = ""

    def send(self, message: str) -> None:
        """Send one message, such as "READY=1". A failure is ignored."""
        if self._address:
            with (
                contextlib.suppress(OSError),
                socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection,
            ):
                connection.sendto(os.fsencode(message), socket.MSG_DONTWAIT, self._address)

    def heartbeat(self) -> None:
        """Tell systemd's watchdog that the daemon is alive, if that is due. Call this often."""
        if self._heartbeat_interval and time.monotonic() >= self._next_heartbeat:
            self._next_heartbeat = time.monotonic() + self._heartbeat_interval
            self.send("WATCHDOG=1")

    def send_status(self, text: str) -> None:
        """Set the line that `systemctl status` shows, if it has changed."""
        if text != self._status:
            self._status = text
            self.send(f"STATUS={' '.join(text.split())}")
