"""The engine's main loop, which does the work that file changes and requests call for."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ..storage import facts
from ..storage.database import Database
from ..storage.requests import RequestKind
from ..storage.scanned import analyses
from ..storage.user_data import journal, trash_journal
from . import trash
from .analysis import READ_ERROR_PREFIX, Analyser, rereading_has_ended, start_rereading_if_due
from .disk import DiskReader, OfflineError
from .filing import apply_filing_results, carry_out_filing
from .folders import FOLDER_RULES_VERSION, FolderTree
from .options import Options
from .scanning import Scanner, ScanQueue
from .served_requests import ServedRequests
from .state_dirs import StateDirs
from .views import (
    Relearner,
    any_view_is_behind,
    apply_bpm_range,
    apply_sources,
    stale_views,
    update_views,
)

log = logging.getLogger(__name__)

# A file is analysed once it has been unchanged for this long, since it may still be being copied.
# The wait is shorter for a single `scan`, because its user is waiting.
SETTLE_WATCHING_S = 2.0
SETTLE_ONCE_S = 0.5
# During a long first scan, the views get their first model after this long. A single `scan` waits
# longer, since a short one needs only the model that is fitted at its end.
FIRST_MODEL_WATCHING_S = 2.0
FIRST_MODEL_ONCE_S = 30.0
# Analyses are stored in batches. The pause between batches is at least this long, and at least
# STORE_REST_FACTOR times as long as the last one took, so storing uses about a tenth of the time.
STORE_EVERY_S = 0.5
STORE_REST_FACTOR = 10
# These kinds of request begin with a full scan.
SCANS: tuple[RequestKind, ...] = ("scan", "reanalyse")


class Engine:
    """The loop that scans, analyses and files one library, and keeps its views current.

    The caller must hold the engine's lock, and call `step` whenever something may have happened.

    `serves_up_to` is the most demanding kind of request that it serves, in the order of
    `RequestKind`. If `watching`, it also scans, analyses and relearns without a request.
    `heartbeat` is called during long work, and may raise an exception to end that work.
    """

    def __init__(
        self,
        db: Database,
        state_dirs: StateDirs,
        options: Options,
        *,
        serves_up_to: RequestKind = "reanalyse",
        watching: bool = False,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self._options = options
        self._db = db
        self._state_dirs = state_dirs
        self._watching = watching
        self._heartbeat = heartbeat
        self._requests = ServedRequests(db, serves_up_to)
        self._disk = DiskReader(db, heartbeat)
        self._scanner = Scanner(db, self._disk)
        self._analyser = Analyser(
            db, options.jobs, SETTLE_WATCHING_S if watching else SETTLE_ONCE_S
        )
        self._relearner = Relearner(db, state_dirs)
        self._relearner.rest(FIRST_MODEL_WATCHING_S if watching else FIRST_MODEL_ONCE_S)
        self._queue = ScanQueue(everything=watching)
        self._awaiting_relearning: list[int] = []  # the requests to answer when it ends
        self._next_store_at = self._changed_at = 0.0
        self.offline = False

    @property
    def idle(self) -> bool:
        """Whether `step` has nothing to do until the disk or the database changes."""
        if self.offline:
            return not (self._relearner.running or self._queue.everything)
        working = self._queue or self._requests.every() or self._relearner.running
        return not working and self._analyser.idle and not stale_views(self._db, self._state_dirs)

    def configure(self, options: Options) -> None:
        """Switch to new settings. A change to the ignore patterns schedules a full scan."""
        self._queue.everything |= options.ignore != self._options.ignore
        self._options = options

    def look_at(self, paths: Iterable[str]) -> None:
        """Schedule a scan of paths that may have changed. The empty path stands for the root."""
        self._queue.hints.update(paths)
        self._analyser.retry_unstable_files()

    def look_at_everything(self) -> None:
        """Schedule a scan of the whole library."""
        self._queue.everything = True
        self._analyser.retry_unstable_files()

    def check_root(self) -> tuple[int, int] | None:
        """Return the root's device and inode, or None if it is offline.

        A root that has come back after being offline is scheduled for a full scan.
        """
        try:
            mount = self._disk.check()
        except OfflineError as error:
            self._set_offline(str(error))
            return None
        self._queue.everything |= self.offline
        return mount

    def watched_folders(self) -> dict[str, str]:
        """Return the folders to watch for changes: the root, outside inboxes and linked folders.

        Each key is a real path, with links resolved, and its value is the path in the library.
        """
        return self._scanner.paths_by_real_folder()

    def step(self) -> None:
        """Do one round of the work that is due, without waiting for the child processes."""
        if not self._requests.read().isdisjoint(SCANS):
            self.look_at_everything()
        apply_sources(self._db, self._options.sources)
        apply_bpm_range(self._db, self._options.bpm_range)
        self._apply_new_rules()
        self._carry_out_filings()
        self._carry_out_trashing()
        self._scan()
        if "scan" in self._requests.kinds and not self.offline:
            self._analyse()
        if any_view_is_behind(self._db):
            with self._writing_and_updating_views():
                pass  # The change was made elsewhere, as when a front end stores a lesson.
        self._requests.answer(self._requests.of("update"))
        if "relearn" in self._requests.kinds:
            self._relearn()

    def fail_requests(self, reason: str) -> None:
        """Answer every request that is being served with an error message."""
        self._requests.answer(self._requests.every(), reason)

    def close(self) -> None:
        """Stop the child processes that are analysing or relearning."""
        self._analyser.stop()
        self._relearner.stop()

    @contextmanager
    def _writing_and_updating_views(self) -> Iterator[None]:
        """Run the block and then update every view, all in one transaction.

        A reader therefore never sees a change that the views do not show.
        """
        with self._db.writing():
            tick = facts.count(self._db, "tick")
            yield
            update_views(self._db, self._state_dirs)
            if facts.count(self._db, "tick") != tick:
                self._changed_at = time.monotonic()

    def _apply_new_rules(self) -> None:
        """Infer folder roles and artist credits again if an upgrade has changed their rules."""
        if facts.count(self._db, "rules") != FOLDER_RULES_VERSION:
            with self._writing_and_updating_views():
                FolderTree(self._db).refresh_all_roles()
                facts.set_count(self._db, "rules", FOLDER_RULES_VERSION)

    def _refuse_updates_if_offline(self) -> bool:
        """Say whether the root is offline, and if so answer the requests to update with why."""
        is_offline = self.check_root() is None
        if is_offline:
            self._requests.answer(self._requests.of("update"), facts.notice(self._db, "offline"))
        return is_offline

    def _carry_out_filings(self) -> None:
        """Move the files of every filing or undo that is in the journal and not yet finished."""
        for planned in journal.unfinished(self._db):
            if self._refuse_updates_if_offline():
                return
            ended = carry_out_filing(self._db, planned, self._heartbeat)
            with self._writing_and_updating_views():
                apply_filing_results(self._db, planned, ended)

    def _carry_out_trashing(self) -> None:
        """Move the files that the journal sends to the trash, or back from it."""
        entries = trash_journal.unfinished(self._db)
        if not entries or self._refuse_updates_if_offline():
            return
        ended = trash.move_files(self._db, entries, self._heartbeat)
        with self._writing_and_updating_views():
            trash.record_results(self._db, ended)

    def _scan(self) -> None:
        """Compare the scheduled paths with the database, and store the differences."""
        if not self._queue or (self.offline and not self._queue.everything):
            return
        scopes = self._queue.take()
        try:
            if scopes is None:
                walked = self._scanner.walk_everything(self._options.ignore)
            else:
                walked = self._scanner.walk_paths(scopes)
        except OfflineError as error:
            self._set_offline(str(error))
            self._requests.answer(self._requests.of(*SCANS), str(error))
            return
        with self._writing_and_updating_views():
            if scopes is None:
                analyses.retry_failed(self._db, reason=READ_ERROR_PREFIX)
            self._scanner.record(walked, scopes)
            self._queue.everything = self._scanner.outdated
            self._set_offline("")
        self._queue.hints.update(self._scanner.take_backlog())

    def _set_offline(self, reason: str) -> None:
        """Record why the root cannot be reached. An empty reason means that it is online."""
        if bool(reason) != self.offline:
            log.warning(reason or "the library is back")
        self.offline = bool(reason)
        facts.set_notice(self._db, "offline", reason)
        if reason:
            self._analyser.stop()

    def _analyse(self) -> None:
        """Store the workers' results if a batch is due, and hand the workers more files.

        Failures are not stored while the root is offline, since they may be the disk's fault.
        """
        analyser = self._analyser
        if start_rereading_if_due(self._db, self._options.legacy_encoding):
            analyser.stop()  # The probes in progress use the earlier setting.
        analyser.collect()
        if analyser.has_results and (not analyser.busy or time.monotonic() >= self._next_store_at):
            if analyser.has_failures and self.check_root() is None:
                return
            started = time.monotonic()
            with self._writing_and_updating_views():
                self._queue.hints.update(analyser.store())
                if rereading_has_ended(self._db):
                    facts.set_count(self._db, "rereading", 0)
                    FolderTree(self._db).refresh_roles()
            took = time.monotonic() - started
            self._next_store_at = time.monotonic() + max(STORE_EVERY_S, STORE_REST_FACTOR * took)
        outdated_too = "reanalyse" in self._requests.kinds
        analyser.dispatch(self._options.legacy_encoding, outdated_too=outdated_too)

    def _relearn(self) -> None:
        """Collect a relearning that has ended, and start another if one is requested or due.

        Requests to relearn or to scan are answered once the relearning that they need has ended.
        """
        if self._relearner.finished():
            self._requests.answer(self._awaiting_relearning, self._relearner.failure)
        if self._relearner.running:
            return
        reading = (
            "scan" in self._requests.kinds and not self.offline and not self._analyser.finished
        )
        analysing = reading and self._analyser.has_new_files
        relearn_requests, finished_scans = self._requests.of("relearn"), []
        if not (analysing or self._queue):
            finished_scans = self._requests.of("scan") if reading else self._requests.of(*SCANS)
        if relearn_requests or finished_scans:
            stale = stale_views(self._db, self._state_dirs, strictly=bool(relearn_requests))
        elif self._watching or reading:
            quiet_seconds = time.monotonic() - self._changed_at
            stale = self._relearner.due(quiet_seconds, analysing=analysing, reanalysing=reading)
        else:
            return
        self._awaiting_relearning = relearn_requests + finished_scans
        if stale:
            self._relearner.start(stale, self._options)
        else:
            self._requests.answer(self._awaiting_relearning)
