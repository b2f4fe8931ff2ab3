"""Deciding when to relearn, and running that in a short-lived process."""

import logging

from ...storage import facts
from ...storage.database import Database
from ...storage.derived import views
from ...storage.derived.views import View
from ...storage.scanned import files
from ..model import has_usable_model
from ..options import Options
from ..processes import BackgroundJob
from ..state_dirs import StateDirs
from .relearning import relearn

log = logging.getLogger(__name__)

# Fewer changed tracks than this share, and no lesson, cannot move a model. They are only placed.
WORTHWHILE_SHARE = 0.001
# Unasked, relearning waits for this much quiet.
QUIET_S = 3.0
# After a failure, such as a full disk.
RETRY_S = 60.0


def views_to_relearn(db: Database, state_dirs: StateDirs, *, strictly: bool) -> list[View]:
    """Return the learned views that relearning would change, or else noticeably improve."""
    tick = facts.count(db, "tick")
    taught = max(facts.count(db, "lesson_tick"), facts.count(db, "evidence_tick"))

    def is_behind(view: View) -> bool:
        if view.vector_file and not has_usable_model(state_dirs, view):
            return True
        if view.learned >= tick:
            return False
        if strictly or view.learned < taught:
            return True
        worthwhile = WORTHWHILE_SHARE * view.report.track_count
        return files.count_touched_since(db, view.learned) > worthwhile

    return [view for view in views.every(db) if view.method and is_behind(view)]


class Relearner:
    def __init__(self, db: Database, state_dirs: StateDirs) -> None:
        self._db, self._state_dirs = db, state_dirs
        self._job = BackgroundJob(rest=0.0, retry=RETRY_S)

    @property
    def running(self) -> bool:
        return self._job.running

    @property
    def failure(self) -> str | None:
        return self._job.failure and f"relearning failed: {self._job.failure}"

    def start(self, stale: list[View], options: Options) -> None:
        self._job.start(relearn, self._state_dirs, options, [view.id for view in stale])

    def due(self, quiet: float, *, analysing: bool) -> list[View]:
        """Return the views to relearn unasked, after `quiet` seconds without a change."""
        rested = self._job.ready
        if not rested and (analysing or self.failure):
            return []
        stale = views_to_relearn(self._db, self._state_dirs, strictly=False)
        if analysing:
            heard = files.state_counts(self._db).get("analysed", 0)
            return [view for view in stale if heard > 2 * view.report.track_count]
        if rested and quiet >= QUIET_S:
            return stale
        return [view for view in stale if view.report.provisional or not view.vector_file]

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
