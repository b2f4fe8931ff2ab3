"""Noticing that the library has changed."""

import time
from dataclasses import dataclass

from ..library import Library
from ..library.organise import lessons, suggesting, views
from ..library.organise.lessons import Lesson
from ..library.status import Status, status

# A daemon's start or death writes nothing, so the status is read this often regardless.
STATUS_S = 2.0


@dataclass(frozen=True)
class LibraryState:
    """How the library stands."""

    status: Status
    revisions: dict[str, int]  # of each view, in the order of their keys
    waiting: int  # tracks in the inbox
    lesson: Lesson | None  # the newest

    @property
    def contents(self) -> tuple[object, ...]:
        """What differs whenever a page may have something new to show."""
        state = self.status
        counts = state.analysed, state.pending, state.failed, state.missing
        return self.revisions, self.lesson, counts, state.warnings, state.daemon_running


class Poller:
    """Takes the pulse. Use it from one thread, since each has its own `Library.version`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._last: LibraryState | None = None
        self._version, self._due = 0, 0.0

    def take(self) -> LibraryState:
        library, last = self._library, self._last
        version, now = library.version(), time.monotonic()
        if last and version == self._version and now < self._due:
            return last
        revisions = {view.name: view.revision for view in views.every(library)}
        self._last = LibraryState(
            status(library),
            revisions,
            last.waiting
            if last and last.revisions == revisions
            else suggesting.inbox_size(library),
            lessons.newest(library),
        )
        self._version, self._due = version, now + STATUS_S
        return self._last
