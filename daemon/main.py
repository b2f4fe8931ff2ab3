"""The daemon: one for each library, until SIGTERM or SIGINT."""

import logging
import signal
import time
from contextlib import suppress
from types import FrameType

from ..library import Library, TunetreeError, status
from .systemd_notify import Notifier
from .watcher import Watcher

log = logging.getLogger(__name__)

# Someone who asks whether a daemon runs holds the lock for a moment.
LOCK_PATIENCE_S = 0.5
REPORT_EVERY_S = 1.0


class Stopped(BaseException):
    """Ends the watch from wherever it is. An open transaction is rolled back."""


def _stop(_number: int, _frame: FrameType | None) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    raise Stopped


def run(library: Library) -> None:
    notifier = Notifier()
    reported_at = 0.0

    def report(idle: bool) -> None:
        nonlocal reported_at
        if idle or time.monotonic() - reported_at >= REPORT_EVERY_S:
            reported_at = time.monotonic()
            notifier.status(status.status(library).summary)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, _stop)
    with suppress(Stopped), library.state_dirs.daemon_lock.attempt(LOCK_PATIENCE_S) as alone:
        if not alone:
            raise TunetreeError(f"a daemon is already running on {library.root}; stop it first")
        watcher = Watcher(library, notifier.beat, report)
        notifier.send("READY=1")
        log.info("watching %s", library.root)
        while True:  # until a scan has finished, or a browser's watcher has given way
            with library.state_dirs.engine_lock.attempt(LOCK_PATIENCE_S) as had:
                if had:
                    watcher.run()
            notifier.beat()
    notifier.send("STOPPING=1")
