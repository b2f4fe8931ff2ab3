"""What the daemon does besides following the disk: exports, MPD's plays and Last.fm."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing

from ..engine.children import Child
from ..library import EXPECTED, Library, TunetreeError, explain, exports, lastfm, players
from ..library.settings import Settings

log = logging.getLogger(__name__)

# An export rests this many times as long as it took, and at least this long.
EXPORT_REST_FACTOR = 5
EXPORT_REST_S = 2.0
# An errand that has ended, with nothing left to do or because a service is away, waits this long.
ERRAND_PAUSE_S = 15 * 60.0

_Errand = Callable[[Library, threading.Event], object]


class Chores:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._errands: dict[_Errand, threading.Event] = {}
        self._exporter: Child | None = None
        self._started_at = self._rest_until = 0.0

    def follow(self, settings: Settings) -> None:
        """Start or stop each errand, as the settings say."""
        wanted = {
            players.record_mpd: players.records_mpd(settings),
            lastfm.fetch: settings.lastfm,
        }
        for errand, on in wanted.items():
            if on and errand not in self._errands:
                stop = self._errands[errand] = threading.Event()
                threading.Thread(target=self._run, args=(errand, stop), daemon=True).start()
            elif not on and errand in self._errands:
                self._errands.pop(errand).set()

    def _run(self, errand: _Errand, stop: threading.Event) -> None:
        with closing(Library(self._library.home)) as library:
            while not stop.is_set():
                try:
                    errand(library, stop)
                except EXPECTED as error:
                    log.warning(explain(error))
                stop.wait(ERRAND_PAUSE_S)

    def export(self) -> bool:
        """Bring the kept exports up to date, one at a time. Say whether that is still going on."""
        if self._exporter and self._exporter.has_answer():
            try:
                self._exporter.receive()
            except TunetreeError as error:
                log.warning("an export failed: %s", error)
            self._stop_exporter()
            took = time.monotonic() - self._started_at
            self._rest_until = time.monotonic() + max(EXPORT_REST_S, EXPORT_REST_FACTOR * took)
        outdated = exports.outdated(self._library)
        if outdated and not self._exporter and time.monotonic() >= self._rest_until:
            self._exporter, self._started_at = Child(), time.monotonic()
            self._exporter.send(exports.refresh, self._library.home, outdated[0])
        return bool(outdated or self._exporter)

    def close(self) -> None:
        self._stop_exporter()
        for stop in self._errands.values():
            stop.set()

    def _stop_exporter(self) -> None:
        if self._exporter:
            self._exporter.stop()
            self._exporter = None
