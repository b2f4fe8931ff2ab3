"""Deciding when to relearn, and running that in a short-lived process."""

import logging
import time

from ..storage import facts, files, views
from ..storage.database import Database
from ..storage.errors import TunetreeError
from ..storage.views import View
from . import jobs
from .children import Child
from .generations import is_usable
from .home import Home
from .options import Options

log = logging.getLogger(__name__)

# Fewer changed tracks than this share, and no lesson, cannot move a model. They are only placed.
WORTHWHILE_SHARE = 0.001
# Unasked, relearning waits for this much quiet, and rests this many times as long as it took.
QUIET_S = 3.0
REST_FACTOR = 5
# After a failure, such as a full disk.
RETRY_S = 60.0


def behind(db: Database, home: Home, *, strictly: bool) -> list[View]:
    """Return the learned views that relearning would change, or else noticeably improve."""
    tick = facts.count(db, "tick")
    taught = max(facts.count(db, "lesson_tick"), facts.count(db, "evidence_tick"))

    def is_behind(view: View) -> bool:
        if view.generation and not is_usable(home, view):
            return True
        if view.learned >= tick:
            return False
        if strictly or view.learned < taught:
            return True
        worthwhile = WORTHWHILE_SHARE * view.report.described
        return files.count_touched_since(db, view.learned) > worthwhile

    return [view for view in views.every(db) if view.method and is_behind(view)]


class Relearner:
    def __init__(self, db: Database, home: Home) -> None:
        self._db, self._home = db, home
        self._child: Child | None = None
        self._started_at = self._rest_until = 0.0
        self.failure: str | None = None

    @property
    def running(self) -> bool:
        return self._child is not None

    def start(self, stale: list[View], options: Options) -> None:
        self._child, self._started_at = Child(), time.monotonic()
        self._child.send(jobs.relearn, self._home, options, [view.id for view in stale])

    def due(self, quiet: float, *, analysing: bool) -> list[View]:
        """Return the views to relearn unasked, after `quiet` seconds without a change."""
        rested = time.monotonic() >= self._rest_until
        if not rested and (analysing or self.failure):
            return []
        stale = behind(self._db, self._home, strictly=False)
        if analysing:
            heard = files.state_counts(self._db).get("analysed", 0)
            return [view for view in stale if heard > 2 * view.report.described]
        if rested and quiet >= QUIET_S:
            return stale
        return [view for view in stale if view.report.provisional or not view.generation]

    def rest(self, seconds: float) -> None:
        self._rest_until = time.monotonic() + seconds

    def finished(self) -> bool:
        """Say whether a run has just ended. If it failed, `failure` and a notice say why."""
        if self._child is None or not self._child.has_answer():
            return False
        took = time.monotonic() - self._started_at
        try:
            self._child.receive()
        except TunetreeError as error:
            self.failure = f"relearning failed: {error}"
            self.rest(RETRY_S)
            log.error(self.failure)
        else:
            self.failure = None
            self.rest(REST_FACTOR * took)
            log.info("relearned in %.1f s", took)
        self.stop()
        facts.set_notice(self._db, "relearning", self.failure or "")
        return True

    def stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None
