"""The engine: one step after another, it does whatever the disk and the front ends call for."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import get_args

from ..conventions.spelling import key_id
from ..storage import facts, requests
from ..storage.database import Database
from ..storage.derived import views
from ..storage.requests import Kind
from ..storage.scanned import analyses
from ..storage.user_data import journal
from .analysis import READ_FAULT, Analyser
from .disk import DiskReader, OfflineError
from .filing import carry_out, record_filing
from .folders import RULES_VERSION, FolderTree
from .options import Options
from .paths import ancestors
from .scanning import Scanner
from .state_dirs import StateDirs
from .views import Relearner, update_views, views_to_relearn

log = logging.getLogger(__name__)

# A file is heard once it has not changed for this long. Someone who runs `scan` is waiting.
SETTLE_WATCHING_S = 2.0
SETTLE_ONCE_S = 0.5
# During a long first scan, the views get their first model after this long.
FIRST_MODEL_WATCHING_S = 2.0
FIRST_MODEL_ONCE_S = 30.0
# Results are stored in batches, at most this often, and so that storing takes a tenth of the time.
STORE_EVERY_S = 0.5
STORE_REST_FACTOR = 10


class Engine:
    """Its maker holds the engine's lock, and calls `step` whenever something may have happened.

    It serves requests up to `reach`. If `watching`, it also analyses and relearns unasked.
    `heartbeat` is called during long work, and may raise to end it.
    """

    def __init__(
        self,
        db: Database,
        state_dirs: StateDirs,
        options: Options,
        *,
        reach: Kind = "scan",
        watching: bool = False,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self._options = options
        self._db, self._state_dirs, self._watching, self._heartbeat = (
            db,
            state_dirs,
            watching,
            heartbeat,
        )
        self._kinds = get_args(Kind)[: get_args(Kind).index(reach) + 1]
        self._mount = DiskReader(db, heartbeat)
        self._scanner = Scanner(db, self._mount)
        self._analyser = Analyser(
            db, options.jobs, SETTLE_WATCHING_S if watching else SETTLE_ONCE_S
        )
        self._relearner = Relearner(db, state_dirs)
        self._relearner.rest(FIRST_MODEL_WATCHING_S if watching else FIRST_MODEL_ONCE_S)
        self._hints: set[str] = set()
        self._everything = watching
        self._requests: dict[int, Kind] = {}
        self._relearning_for: list[int] = []
        self._store_at = self._changed_at = 0.0
        self.offline = False

    @property
    def idle(self) -> bool:
        """Whether steps would do nothing until the disk or the database changes."""
        if self.offline:
            return not (self._relearner.running or self._everything)
        working = self._hints or self._everything or self._requests or self._relearner.running
        return not working and self._analyser.idle and not self._behind(strictly=False)

    def configure(self, options: Options) -> None:
        self._everything |= options.ignore != self._options.ignore
        self._options = options

    def look_at(self, paths: Iterable[str]) -> None:
        """Take hints of where the disk may have changed, as paths. The root is the empty one."""
        self._hints.update(paths)
        self._analyser.retry_unstable_files()

    def look_at_everything(self) -> None:
        self._everything = True
        self._analyser.retry_unstable_files()

    def check_root(self) -> tuple[int, int] | None:
        """Return the identity of the root's mount, or None while the root is offline."""
        try:
            mount = self._mount.check()
        except OfflineError as error:
            self._set_offline(str(error))
            return None
        self._everything |= self.offline
        return mount

    def entrances(self) -> dict[str, str]:
        """Return the real folders that hold the library, each with its path in the library."""
        return self._scanner.paths_by_real_folder()

    def step(self) -> None:
        self._take_requests()
        self._note_sources()
        self._apply_new_rules()
        self._file()
        self._scan()
        if "scan" in self._kinds and not self.offline:
            self._analyse()
        if any(view.updated < facts.count(self._db, "tick") for view in views.every(self._db)):
            with self._change():
                pass
        self._answer(self._waiting("update"))
        if "relearn" in self._kinds:
            self._relearn()

    def fail_requests(self, reason: str) -> None:
        self._answer(list(self._requests), reason)

    def close(self) -> None:
        self._analyser.stop()
        self._relearner.stop()

    @contextmanager
    def _change(self) -> Iterator[None]:
        """Commit a change together with its place in every view, so that readers see both."""
        with self._db.writing():
            tick = facts.count(self._db, "tick")
            yield
            update_views(self._db, self._state_dirs)
            if facts.count(self._db, "tick") != tick:
                self._changed_at = time.monotonic()

    def _take_requests(self) -> None:
        queued = {r.id: r.kind for r in requests.unanswered(self._db) if r.kind in self._kinds}
        if any(kind == "scan" and id not in self._requests for id, kind in queued.items()):
            self.look_at_everything()
        self._requests = queued

    def _note_sources(self) -> None:
        """Switching a source on or off is a change of evidence."""
        sources = key_id(",".join(self._options.sources))
        if sources != facts.count(self._db, "sources"):
            with self._db.writing():
                facts.set_count(self._db, "sources", sources)
                facts.mark(self._db, "evidence_tick")

    def _apply_new_rules(self) -> None:
        """Infer every role and credit again after an upgrade that changed how they are inferred."""
        if facts.count(self._db, "rules") != RULES_VERSION:
            with self._change():
                FolderTree(self._db).refresh_all_roles()
                facts.set_count(self._db, "rules", RULES_VERSION)

    def _waiting(self, kind: Kind) -> list[int]:
        return [request for request, own in self._requests.items() if own == kind]

    def _answer(self, ids: list[int], error: str | None = None) -> None:
        requests.answer(self._db, ids, error)
        for request in ids:
            self._requests.pop(request, None)

    def _file(self) -> None:
        for planned in journal.unfinished(self._db):
            if self.check_root() is None:
                self._answer(self._waiting("update"), facts.notice(self._db, "offline"))
                return
            ended = carry_out(self._db, planned, self._heartbeat)
            with self._change():
                record_filing(self._db, planned, ended)

    def _scan(self) -> None:
        if not self._everything and (not self._hints or self.offline):
            return
        hints, self._hints = self._hints, set()
        everything = self._everything or "" in hints
        scopes = None if everything else {h for h in hints if hints.isdisjoint(ancestors(h)[:-1])}
        self._everything = False
        try:
            if scopes is None:
                survey = self._scanner.walk_everything(self._options.ignore)
            else:
                survey = self._scanner.walk_paths(scopes)
        except OfflineError as error:
            self._set_offline(str(error))
            self._answer(self._waiting("scan"), str(error))
            return
        with self._change():
            if scopes is None:
                analyses.retry_failed(self._db, reason=READ_FAULT)
            self._scanner.record(survey, scopes)
            self._everything = self._scanner.outdated
            self._set_offline("")
        self._hints.update(self._scanner.take_backlog())

    def _set_offline(self, reason: str) -> None:
        if bool(reason) != self.offline:
            log.warning(reason or "the library is back")
        self.offline = bool(reason)
        facts.set_notice(self._db, "offline", reason)
        if reason:
            self._analyser.stop()

    def _analyse(self) -> None:
        analyser = self._analyser
        analyser.collect()
        if analyser.has_results and (not analyser.busy or time.monotonic() >= self._store_at):
            if analyser.has_failures and self.check_root() is None:
                return
            started = time.monotonic()
            with self._change():
                self._hints.update(analyser.store())
            took = time.monotonic() - started
            self._store_at = time.monotonic() + max(STORE_EVERY_S, STORE_REST_FACTOR * took)
        analyser.dispatch()

    def _behind(self, *, strictly: bool) -> list[views.View]:
        return views_to_relearn(self._db, self._state_dirs, strictly=strictly)

    def _relearn(self) -> None:
        if self._relearner.finished():
            self._answer(self._relearning_for, self._relearner.failure)
            facts.set_notice(self._db, "trouble", self._relearner.failure or "")
        if self._relearner.running:
            return
        analysing = "scan" in self._kinds and not self.offline and not self._analyser.finished
        asked = self._waiting("relearn")
        scanned = [] if analysing or self._hints or self._everything else self._waiting("scan")
        if asked or scanned:
            stale = self._behind(strictly=bool(asked))
        elif self._watching or analysing:
            stale = self._relearner.due(time.monotonic() - self._changed_at, analysing=analysing)
        else:
            return
        self._relearning_for = asked + scanned
        if stale:
            self._relearner.start(stale, self._options)
        else:
            self._answer(self._relearning_for)
