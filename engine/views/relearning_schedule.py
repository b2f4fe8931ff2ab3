"""Deciding when to relearn the views, and running the relearning in a child process."""

import logging

from ...conventions.spelling import key_id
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

# Without new lessons or evidence, a view is relearned only once more than this share of its tracks
# has changed. Fewer would barely alter the model, and an update shows them anyway.
MIN_CHANGED_SHARE = 0.001
# Relearning that nobody requested waits until nothing has changed for this long, so that a burst of
# changes causes only one run.
QUIET_S = 3.0
# The pause after a failure, whose cause, such as a full disk, is unlikely to go away at once.
RETRY_S = 60.0


def apply_sources(db: Database, sources: tuple[str, ...]) -> None:
    """Make a relearning due if a source of evidence has been switched on or off."""
    key = key_id(",".join(sources))
    if key != facts.count(db, "sources"):
        with db.writing():
            facts.set_count(db, "sources", key)
            facts.mark_changed(db, "evidence_tick")


def _taught_tick(db: Database) -> int:
    """Return the tick of the latest lesson or evidence."""
    return max(facts.count(db, "lesson_tick"), facts.count(db, "evidence_tick"))


def stale_views(db: Database, state_dirs: StateDirs, *, strictly: bool = False) -> list[View]:
    """Return the learned views whose models are unusable or out of date.

    If `strictly`, any change makes a model out of date. Otherwise it takes a new lesson, new
    evidence or a noticeable share of changed tracks.
    """
    tick, taught_tick = facts.count(db, "tick"), _taught_tick(db)

    def is_behind(view: View) -> bool:
        if view.vector_file and not has_usable_model(state_dirs, view):
            return True
        if view.learned_tick >= tick:
            return False
        if strictly or view.learned_tick < taught_tick:
            return True
        threshold = MIN_CHANGED_SHARE * view.report.track_count
        return files.count_touched_since(db, view.learned_tick) > threshold

    return [view for view in views.every(db) if view.method and is_behind(view)]


class Relearner:
    """The runner of relearnings, one at a time in a child process, with pauses between them."""

    def __init__(self, db: Database, state_dirs: StateDirs) -> None:
        self._db, self._state_dirs = db, state_dirs
        self._job = BackgroundJob(rest=0.0, retry=RETRY_S)

    @property
    def running(self) -> bool:
        return self._job.running

    @property
    def failure(self) -> str | None:
        """A message that says why the last run failed, or None if it did not."""
        return self._job.failure and f"relearning failed: {self._job.failure}"

    def start(self, stale: list[View], options: Options) -> None:
        self._job.start(relearn, self._state_dirs, options, [view.id for view in stale])

    def due(self, quiet_seconds: float, *, analysing: bool, reanalysing: bool) -> list[View]:
        """Return the views to relearn now without a request.

        `quiet_seconds` is the time since the last change. While new tracks are being analysed, a
        view is due each time that their number has doubled. Afterwards, a view with no model or a
        provisional one is due at once, and the others after a quiet period. While outdated analyses
        are being redone it is never quiet, so the others are due when they have been taught.
        """
        rested = self._job.ready
        if not rested and (analysing or self.failure):
            return []
        stale = stale_views(self._db, self._state_dirs)
        if analysing:
            analysed = files.state_counts(self._db).get("analysed", 0)
            return [view for view in stale if analysed > 2 * view.report.track_count]
        if rested and quiet_seconds >= QUIET_S and not reanalysing:
            return stale
        taught_tick = _taught_tick(self._db) if rested and reanalysing else -1
        return [
            view
            for view in stale
            if view.report.provisional or not view.vector_file or view.learned_tick < taught_tick
        ]

    def rest(self, seconds: float) -> None:
        """Start a pause of this length, during which `due` puts off what can wait."""
        self._job.rest(seconds)

    def finished(self) -> bool:
        """Return whether a run has just ended, and if so log and store its outcome."""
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
