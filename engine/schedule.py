"""Deciding when to relearn, and running that in a short-lived process."""

import logging

from ..storage import facts, files, views
from ..storage.database import Database
from ..storage.views import View
from . import jobs
from .background import BackgroundJob
from .generations import is_usable
from .home import Home
from .options import Options

log = logging.getLogger(__name__)

# Fewer changed tracks than this share, and no lesson, cannot move a model. They are only placed.
WORTHWHILE_SHARE = 0.001
# Unasked, relearning waits for this much quiet.
QUIET_S = 3.0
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
        self._job = BackgroundJob(rest=0.0, retry=RETRY_S)

    @property
    def running(self) -> bool:
        return self._job.running

    @property
    def failure(self) -> str | None:
        return self._job.failure and f"relearning failed: {self._job.failure}"

    def start(self, stale: list[View], options: Options) -> None:
        self._job.start(jobs.relearn, self._home, options, [view.id for view in stale])

    def due(self, quiet: float, *, analysing: bool) -> list[View]:
        """Return the views to relearn unasked, after `quiet` seconds without a change."""
        rested = self._job.ready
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
        self._job.rest(seconds)

    def finished(self) -> bool:
        """Say whether a run has just ended. If it failed, `failure` and a notice say why."""
        if not self._job.has_just_ended():
            return False
        if self.failure:
            log.error(self.failure)
        else:
            log.info("relearned in %.1f s", self._job.seconds)
        facts.set_notice(self._db, "relearning", self.failure or "")
        return True

    def stop(self) -> None:
        self._job.stop()
