"""Running the engine for as long as it is wanted."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from ..engine.disk import DiskReader, OfflineError, disks_of
from ..engine.loop import Engine
from ..library import EXPECTED, Library, explain, settings, status
from ..library.organise import folders
from .background_tasks import BackgroundTasks
from .file_events import Events

log = logging.getLogger(__name__)

# How long it sleeps while there is work, and while there is none but a request may come.
BUSY_S = 0.05
IDLE_S = 0.1
# How often it checks the root, the settings and the watches. None of that wakes a disk.
CHECK_S = 5.0
# How often at most it renews watches that are in doubt.
DOUBT_S = 1.0
# After a failure, such as a full disk.
RETRY_S = 10.0
# Even with events, it walks everything this often, in case one was missed unnoticed.
SAFETY_SCAN_S = 24 * 3600.0
NEVER = float("-inf")


class Watcher:
    """The caller holds the engine's lock. `heartbeat` is called often, and may raise to end it."""

    def __init__(
        self,
        library: Library,
        heartbeat: Callable[[], None],
        report: Callable[[bool], None] = lambda idle: None,
    ) -> None:
        self._library, self._heartbeat, self._report = library, heartbeat, report
        self._settings = settings.load()
        self._woken = threading.Event()
        self._events = Events(self._woken.set)
        self._chores = BackgroundTasks(library)
        self._disk = DiskReader(library.db, heartbeat)
        self._watched: object = None
        self._blind = ""  # why events are missed
        self._losses = 0  # those that a timed scan has followed
        self._scanned_at = 0.0

    def run(self) -> None:
        with ExitStack() as stack:
            stack.callback(self._events.stop)
            stack.callback(self._chores.close)
            while True:
                self._run_until_failure()
                deadline = time.monotonic() + RETRY_S
                while time.monotonic() < deadline:
                    self._heartbeat()
                    time.sleep(IDLE_S)

    def _run_until_failure(self) -> None:
        library, options = self._library, self._settings.options()
        with closing(
            Engine(
                library.db, library.state_dirs, options, watching=True, heartbeat=self._heartbeat
            )
        ) as engine:
            try:
                status.announce(library, "trouble", "")
                self._serve(engine)
            except Exception as error:  # Whatever went wrong, the watch goes on.
                reason = explain(error) if isinstance(error, EXPECTED) else f"a bug ({error!r})"
                log.error("%s; trying again in %.0f s", reason, RETRY_S)
                with suppress(*EXPECTED):  # on a full disk even this may fail
                    engine.fail_requests(reason)
                    status.announce(library, "trouble", reason)

    def _serve(self, engine: Engine) -> None:
        library = self._library
        busy, version, tops, checked_at = True, None, None, NEVER
        while True:
            self._heartbeat()
            if version != (version := library.version()):
                busy = True
                self._follow_settings(engine)
                if tops != (tops := (library.root, folders.outside_inboxes(library))):
                    checked_at = NEVER
            if time.monotonic() - checked_at >= (DOUBT_S if self._events.in_doubt else CHECK_S):
                self._follow_settings(engine)
                self._follow_mount(engine)
                busy, checked_at = True, time.monotonic()
            if hints := self._events.take():
                engine.look_at(hints)
            if busy or hints:
                engine.step()
                busy = self._chores.step() | (not engine.idle)
                self._report(not busy)
            self._woken.wait(min(BUSY_S if busy else IDLE_S, self._events.wait() or IDLE_S))
            self._woken.clear()

    def _follow_mount(self, engine: Engine) -> None:
        """Watch the library anew whenever it has been remounted, and walk it when that is due."""
        mount = engine.check_root()
        if mount is None:
            self._events.stop()
            self._watched = None
            return
        entrances = engine.watched_folders()
        with suppress(OfflineError):  # A linked disk that hangs is looked at again next time.
            disks = self._disk.read(lambda: disks_of(entrances))
            watched = mount, entrances, disks, status.unreadable(self._library)
            if self._watched != watched or self._events.broken:
                # This takes minutes on a slow mount, so it is waited for however long it takes.
                self._blind = self._disk.read(
                    lambda: self._events.watch(entrances), progress=time.monotonic_ns
                )
                self._watched, self._scanned_at = watched, NEVER
        cause = self._blind
        if not cause and self._events.losses != self._losses:
            cause = "events were lost (raise the sysctl fs.inotify.max_queued_events)"
        minutes = self._settings.rescan_minutes
        remedy = f", so it is scanned every {minutes:g} minutes (the setting rescan_minutes)"
        status.announce(self._library, "watching", cause and cause + remedy)
        if time.monotonic() - self._scanned_at >= (60 * minutes if cause else SAFETY_SCAN_S):
            self._scanned_at, self._losses = time.monotonic(), self._events.losses
            engine.look_at_everything()

    def _follow_settings(self, engine: Engine) -> None:
        """A mistake in the file leaves the last good settings in force."""
        with suppress(*EXPECTED):
            self._settings = settings.load()
        engine.configure(self._settings.options())
        self._chores.follow(self._settings)
