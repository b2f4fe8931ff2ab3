"""File events, gathered into hints of where to look."""

import errno
import logging
import os
import threading
import time
from collections.abc import Callable, Mapping

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from ..conventions.file_names import may_be_audio
from ..engine.disk import remote_kind
from ..engine.paths import ancestors

# Hints are handed over after this much quiet, or at the latest this long after the first.
QUIET_S = 0.1
LONGEST_WAIT_S = 1.0
# Beyond this many hints, one for the whole library does as well.
MAX_HINTS = 20_000
EVERYTHING = ""
# Each watched folder costs a thread.
MAX_WATCHES = 64
# A folder that moves into one made a moment before is reported as created and, within this time,
# as deleted. watchdog then drops the watch that the two share.
UNPAIRED_S = 2.0

# Without opens and plain closes, or our own reads would wake us.
_WANTED: list[type[events.FileSystemEvent]] = [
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
_LIMITS = {
    errno.ENOSPC: "fs.inotify.max_user_watches=1048576",
    errno.EMFILE: "fs.inotify.max_user_instances=1024",
}


class Events(events.FileSystemEventHandler):
    """`wake` is called, from another thread, when the first hint of a batch comes."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._entrances: dict[str, str] = {}
        self.losses = 0  # how often the kernel's queue has overflowed
        self._lock = threading.Lock()
        self._hints: set[str] = set()
        self._first = self._last = 0.0
        self._folder_events: dict[str, float] = {}  # when one was last created, and last deleted
        self.in_doubt = False  # some folder may have lost its watch, or never had one

    def watch(self, entrances: Mapping[str, str]) -> str:
        """Watch real folders in place of the last, each under the path by which it is known.

        Return why events will be missed, or "". Linked folders are among the entrances, because
        watchdog would follow links round a loop, and report a folder under any of its names.
        """
        self.stop()
        self._entrances = dict(entrances)
        self._folder_events = {}
        _WATCHDOG_LOG.addFilter(self._overhear)
        observer = Observer()
        observer.start()
        try:
            return self._schedule(observer, entrances)
        finally:
            # An observer cannot be stopped while it adds watches, so `stop` must not see it before.
            self._observer = observer

    def _schedule(self, observer: BaseObserver, entrances: Mapping[str, str]) -> str:
        folders = sorted(filter(os.path.isdir, entrances), key=entrances.__getitem__)
        try:
            for folder in folders[:MAX_WATCHES]:
                observer.schedule(self, folder, recursive=True, event_filter=_WANTED)
        except OSError as error:
            if setting := _LIMITS.get(error.errno or 0):
                return f"the inotify limit is reached (raise it with `sudo sysctl {setting}`)"
            return f"{folder} cannot be watched ({error.strerror})"
        if len(folders) > MAX_WATCHES:
            return f"only {MAX_WATCHES} linked folders can be watched"
        if kind := remote_kind(folders):
            return f"changes made by other machines raise no event on a {kind} mount"
        return ""

    @property
    def broken(self) -> bool:
        """Whether the folders must be watched anew."""
        threads = [self._observer, *self._observer.emitters] if self._observer else []
        return self.in_doubt or not all(thread.is_alive() for thread in threads)

    def _overhear(self, record: logging.LogRecord) -> bool:
        """When a new folder meets the watch limit, watchdog only logs that."""
        self.in_doubt |= record.levelno >= logging.WARNING
        return False

    def stop(self) -> None:
        _WATCHDOG_LOG.removeFilter(self._overhear)
        self.in_doubt = False
        if self._observer:
            self._observer.stop()
            self._observer = None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        if isinstance(event, events.EventsLostEvent):
            self.losses += 1
            paths = []
        elif event.is_synthetic or (event.event_type == "modified" and not may_be_audio(paths[0])):
            return  # a folder's own event covers all that is in it
        elif event.is_directory and event.event_type in ("created", "deleted"):
            now = self._folder_events[event.event_type] = time.monotonic()
            self.in_doubt |= sum(now - at < UNPAIRED_S for at in self._folder_events.values()) == 2
        with self._lock:
            self._last = time.monotonic()
            if not self._hints:
                self._first = self._last
                self._wake()
            if len(self._hints) > MAX_HINTS or not paths:
                self._hints = {EVERYTHING}
            self._hints.update(map(self._known_as, paths))

    def _known_as(self, path: str) -> str:
        for folder in reversed(ancestors(path)):
            if (entrance := self._entrances.get(folder)) is not None:
                return os.path.join(entrance, path[len(folder) + 1 :]).rstrip("/")
        return EVERYTHING

    def wait(self) -> float | None:
        """Return the seconds until hints are ready, or None if there are none."""
        with self._lock:
            ready = min(self._last + QUIET_S, self._first + LONGEST_WAIT_S)
            return max(0.0, ready - time.monotonic()) if self._hints else None

    def take(self) -> set[str]:
        """Return the hints if they are ready, as paths relative to the root."""
        if self.wait() != 0:
            return set()
        with self._lock:
            hints, self._hints = self._hints, set()
        return hints
