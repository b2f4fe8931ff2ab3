"""Turning file events into hints, which are the paths that the engine should scan again."""

import errno
import logging
import math
import os
import threading
import time
import warnings
from collections.abc import Callable, Mapping

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from ..conventions.cue_paths import is_cue_sheet
from ..conventions.file_names import may_be_audio
from ..engine.disk import filesystem_without_events
from ..engine.paths import ancestors

# Hints are ready after this long without an event, so that a burst of events causes one scan.
QUIET_S = 0.05
# If events keep coming, the hints are ready this long after the first.
LONGEST_WAIT_S = 1.0
# More hints than this are replaced by one for the whole library, which is as quick to scan.
MAX_HINTS = 20_000
# The hint for the root, which asks for a scan of the whole library.
EVERYTHING = ""
# At most this many folder trees are watched, since each costs a thread.
MAX_WATCHES = 64
# watchdog adds a new folder's watch a moment late, by its path. If a folder moves in that moment, a
# watch is never added or is dropped. The two events are reported within this time of each other.
RACE_S = 2.0

# Opening and closing a file are left out, or tunetree's reading would itself cause events.
_WANTED_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileAttribEvent,
    events.DirAttribEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
_WATCHDOG_LOG = logging.getLogger("watchdog.observers.inotify")
_SYSCTL_REMEDIES = {
    errno.ENOSPC: "fs.inotify.max_user_watches=1048576",
    errno.EMFILE: "fs.inotify.max_user_instances=1024",
}


def _is_scanned(path: str) -> bool:
    return may_be_audio(path) or is_cue_sheet(path)


class FileEvents(events.FileSystemEventHandler):
    """A watchdog handler that collects the paths of file events into batches of hints.

    `wake` is called from another thread when the first hint of a batch arrives.
    """

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._library_paths: dict[str, str] = {}
        self.overflows = 0  # how often the kernel's queue has overflowed
        self._lock = threading.Lock()
        self._hints: set[str] = set()
        self._first_at = self._last_at = 0.0
        # The times at which a folder last appeared at a path, and last left one.
        self._created_at = self._left_at = -math.inf
        self.watch_may_be_lost = False  # or a new folder may never have got one

    def watch(self, library_paths: Mapping[str, str]) -> str:
        """Watch these folders instead of the earlier ones. Return why events will be missed, or "".

        `library_paths` maps the real path of each folder to its path in the library. Symlinked
        folders must be listed too. watchdog is not allowed to follow links, because it would follow
        them round a loop and report a folder under any of its names.
        """
        self.stop()
        self._library_paths = dict(library_paths)
        self._created_at = self._left_at = -math.inf
        # watchdog warns when it meets a moved folder twice, which `needs_renewal` deals with.
        warnings.filterwarnings("ignore", category=RuntimeWarning, module=_WATCHDOG_LOG.name)
        _WATCHDOG_LOG.addFilter(self._on_watchdog_log)
        observer = Observer()
        observer.start()
        try:
            return self._schedule(observer, library_paths)
        finally:
            # An observer cannot be stopped while it adds watches, so `stop` must not see it before.
            self._observer = observer

    def _schedule(self, observer: BaseObserver, library_paths: Mapping[str, str]) -> str:
        folders = sorted(filter(os.path.isdir, library_paths), key=library_paths.__getitem__)
        try:
            for folder in folders[:MAX_WATCHES]:
                observer.schedule(self, folder, recursive=True, event_filter=_WANTED_EVENTS)
        except OSError as error:
            if setting := _SYSCTL_REMEDIES.get(error.errno or 0):
                return f"the inotify limit is reached (raise it with `sudo sysctl {setting}`)"
            return f"{folder} cannot be watched ({error.strerror})"
        if len(folders) > MAX_WATCHES:
            return f"only {MAX_WATCHES} linked folders can be watched"
        if kind := filesystem_without_events(folders):
            return f"changes made by other machines raise no event on a {kind} mount"
        return ""

    @property
    def needs_renewal(self) -> bool:
        """Whether `watch` must be called again, because a watch may be lost or a thread died."""
        threads = [self._observer, *self._observer.emitters] if self._observer else []
        return self.watch_may_be_lost or not all(thread.is_alive() for thread in threads)

    def _on_watchdog_log(self, record: logging.LogRecord) -> bool:
        """Note a warning in watchdog's log, its only sign that a new folder hit the watch limit."""
        self.watch_may_be_lost |= record.levelno >= logging.WARNING
        return False

    def stop(self) -> None:
        _WATCHDOG_LOG.removeFilter(self._on_watchdog_log)
        self.watch_may_be_lost = False
        if self._observer:
            self._observer.stop()
            self._observer = None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        if isinstance(event, events.EventsLostEvent):
            self.overflows += 1
            paths = []
        elif event.is_synthetic or (event.event_type == "modified" and not _is_scanned(paths[0])):
            return  # synthetic events repeat their folder's event, and other files do not matter
        elif isinstance(event, events.DirCreatedEvent):
            self._created_at = time.monotonic()
            self.watch_may_be_lost |= self._created_at - self._left_at < RACE_S
        elif isinstance(event, events.DirDeletedEvent | events.DirMovedEvent):
            self._left_at = time.monotonic()
            self.watch_may_be_lost |= self._left_at - self._created_at < RACE_S
        with self._lock:
            self._last_at = time.monotonic()
            if not self._hints:
                self._first_at = self._last_at
                self._wake()
            if len(self._hints) > MAX_HINTS or not paths:
                self._hints = {EVERYTHING}
            self._hints.update(map(self._library_path, paths))

    def _library_path(self, path: str) -> str:
        """Return the library's path for a real path, or `EVERYTHING` if it is not watched."""
        for folder in reversed(ancestors(path)):
            if (library_path := self._library_paths.get(folder)) is not None:
                return os.path.join(library_path, path[len(folder) + 1 :]).rstrip("/")
        return EVERYTHING

    def seconds_until_ready(self) -> float:
        """Return the seconds until hints are ready, which are infinite if there are none."""
        with self._lock:
            ready = min(self._last_at + QUIET_S, self._first_at + LONGEST_WAIT_S)
            return max(0.0, ready - time.monotonic()) if self._hints else math.inf

    def take_hints(self) -> set[str]:
        """Remove and return the hints, as the library stores paths, or none if not yet ready."""
        if self.seconds_until_ready() != 0:
            return set()
        with self._lock:
            hints, self._hints = self._hints, set()
        return hints
