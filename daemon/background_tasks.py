"""What the daemon does besides following the disk: exports, backups, MPD's plays and Last.fm."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing

from ..engine.processes import BackgroundJob
from ..library import EXPECTED, Library, explain
from ..library.exchange import exports, lastfm, players
from ..library.maintenance import backups
from ..library.settings import Settings

log = logging.getLogger(__name__)

# An export rests at least this long.
EXPORT_REST_S = 2.0
# A backup that has failed is tried again after this long.
BACKUP_RETRY_S = 3600.0
# An errand that has ended, with nothing left to do or because a service is away, waits this long.
ERRAND_PAUSE_S = 15 * 60.0

_Errand = Callable[[Library, threading.Event], object]


class BackgroundTasks:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._errands: dict[_Errand, threading.Event] = {}
        self._export = BackgroundJob(rest=EXPORT_REST_S, retry=EXPORT_REST_S)
        self._backup = BackgroundJob(rest=0.0, retry=BACKUP_RETRY_S)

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
        with closing(Library(self._library.state_dirs)) as library:
            while not stop.is_set():
                try:
                    errand(library, stop)
                except EXPECTED as error:
                    log.warning(explain(error))
                stop.wait(ERRAND_PAUSE_S)

    def step(self) -> bool:
        """Start the export and the backup that are due. Say whether either is still going on."""
        library = self._library
        for name, job in (("an export", self._export), ("the daily backup", self._backup)):
            if job.has_just_ended() and job.failure:
                log.warning("%s failed: %s", name, job.failure)
        outdated = exports.outdated(library)
        if outdated and self._export.ready:
            self._export.start(exports.refresh, library.state_dirs, outdated[0])
        if self._backup.ready and backups.daily_backup_is_due(library):
            self._backup.start(backups.write_daily_backup, library.state_dirs)
        return bool(outdated) or self._export.running or self._backup.running

    def close(self) -> None:
        self._export.stop()
        self._backup.stop()
        for stop in self._errands.values():
            stop.set()
