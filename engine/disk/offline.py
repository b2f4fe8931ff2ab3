"""Reading a disk that may be unmounted, or may hang."""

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

# A sleeping disk wakes in less; one that says nothing for longer has hung.
HUNG_S = 15.0
HEARTBEAT_S = 0.1


class OfflineError(TunetreeError):
    def __init__(self, root: str, cause: str) -> None:
        super().__init__(
            f"{root} is offline ({cause}); nothing is forgotten: mount it again, or give its new"
            " place to `tunetree scan`"
        )


def _identity(root: str, *, had_music: bool) -> tuple[int, int]:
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
    """Reads on a thread of its own, so that a hung disk cannot hang the caller."""

    def __init__(self, db: Database, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._db, self._heartbeat = db, heartbeat
        self._reader = threading.Thread()

    def check(self) -> tuple[int, int]:
        """Return the root's device and inode, which change when it is mounted anew."""
        root, had_music = facts.root(self._db), files.any_in_root(self._db)
        return self.read(lambda: _identity(root, had_music=had_music))

    def read(self, read: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
        """Call `read`, for as long as `progress` keeps growing."""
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

        # An executor's thread would be joined at exit, which a hung disk never allows.
        self._reader = threading.Thread(target=run, daemon=True)
        self._reader.start()
        seen, deadline = -1, 0.0
        while self._reader.is_alive():
            if progress() != seen:
                seen, deadline = progress(), time.monotonic() + HUNG_S
            elif time.monotonic() > deadline:
                raise hung
            self._reader.join(HEARTBEAT_S)
            self._heartbeat()
        if errors:
            raise errors[0]
        return results[0]
