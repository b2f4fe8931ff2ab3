"""Reading from a library's disk, which may be unmounted or may not respond."""

import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from ...storage import facts
from ...storage.database import Database
from ...storage.errors import TunetreeError
from ...storage.scanned import files

T = TypeVar("T")

# A disk that makes no progress for this many seconds counts as hung. A sleeping disk wakes sooner.
HUNG_S = 15.0
# Seconds between calls of the heartbeat during a read, short enough to react to a signal at once.
HEARTBEAT_S = 0.1


class OfflineError(TunetreeError):
    """The library's root cannot be read, does not respond, or has unexpectedly become empty."""

    def __init__(self, root: str, cause: str) -> None:
        super().__init__(
            f"{root} is offline ({cause}); nothing is forgotten: mount it again, or give its new"
            " place to `tunetree scan`"
        )


def _device_and_inode(root: str, *, had_music: bool) -> tuple[int, int]:
    """Return the root's device and inode, or raise OfflineError.

    A root that `had_music` and is empty is taken to be a mount point without its disk.
    """
    try:
        with os.scandir(root) as entries:
            empty = all(entry.name.startswith((".", "lost+found")) for entry in entries)
        status = os.stat(root)
    except OSError as error:
        raise OfflineError(root, str(error.strerror)) from error
    if empty and had_music:
        raise OfflineError(root, "it is suddenly empty")
    return status.st_dev, status.st_ino


class DiskReader:
    """Runs reads of the disk on a separate thread, so that a hung disk cannot block the caller.

    `heartbeat` is called regularly while a read is under way, and may raise to stop the wait.
    """

    def __init__(self, db: Database, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._db, self._heartbeat = db, heartbeat
        self._reader = threading.Thread()

    def check(self) -> tuple[int, int]:
        """Return the root's device and inode, or raise OfflineError if the root is offline.

        The two numbers change when the disk is mounted again.
        """
        root, had_music = facts.root(self._db), files.any_in_root(self._db)
        return self.read(lambda: _device_and_inode(root, had_music=had_music))

    def read(self, read: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
        """Call `read` on the reading thread and return its result.

        Raise OfflineError if the value of `progress` stays the same for `HUNG_S` seconds, or if an
        earlier read has still not returned.
        """
        hung = OfflineError(facts.root(self._db), "it does not answer")
        if self._reader.is_alive():
            raise hung
        results: list[T] = []
        errors: list[Exception] = []

        def run() -> None:
            try:
                results.append(read())
            except Exception as error:
                errors.append(error)

        # This is a daemon thread because Python waits for an executor's threads at exit, and a
        # thread that reads a hung disk never ends.
        self._reader = threading.Thread(target=run, daemon=True)
        self._reader.start()
        last_progress, deadline = -1, 0.0
        while self._reader.is_alive():
            if progress() != last_progress:
                last_progress, deadline = progress(), time.monotonic() + HUNG_S
            elif time.monotonic() > deadline:
                raise hung
            self._reader.join(HEARTBEAT_S)
            self._heartbeat()
        if errors:
            raise errors[0]
        return results[0]
