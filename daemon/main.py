"""The daemon's entry point, which handles its lock, signals and reports to systemd."""

import logging
import signal
import time
from contextlib import suppress
from types import FrameType

from ..library import Library, TunetreeError, status
from .systemd_notify import Notifier
from .watcher import Watcher

log = logging.getLogger(__name__)

# The time to wait for a lock. A process that checks whether a daemon runs holds its lock briefly.
LOCK_PATIENCE_S = 0.5
# While busy, the status is sent to systemd at most this often, since reading it takes queries.
REPORT_EVERY_S = 1.0


class Stopped(BaseException):
    """Raised by SIGTERM or SIGINT to end the daemon. Any open transaction is rolled back."""


def _stop(_number: int, _frame: FrameType | None) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    raise Stopped


def run(library: Library) -> None:
    """Watch a library until SIGTERM or SIGINT. Raise `TunetreeError` if it has a daemon already."""
    notifier = Notifier()
    reported_at = 0.0

    def report(idle: bool) -> None:
        nonlocal reported_at
        if idle or time.monotonic() - reported_at >= REPORT_EVERY_S:
            reported_at = time.monotonic()
            notifier.send_status(status.status(library).summary)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, _stop)
    with (
        suppress(Stopped),
        library.state_dirs.daemon_lock.attempt(LOCK_PATIENCE_S) as is_only_daemon,
    ):
        if not is_only_daemon:
            raise TunetreeError(f"a daemon is already running on {library.root}; stop it first")
        watcher = Watcher(library, notifier.heartbeat, report)
        notifier.send("READY=1")
        log.info("watching %s", library.root)
        while True:  # a command or a browser's watcher may hold the engine's lock for a while
            with library.state_dirs.engine_lock.attempt(LOCK_PATIENCE_S) as locked:
                if locked:
                    watcher.run()
            notifier.heartbeat()
    notifier.send("STOPPING=1")
