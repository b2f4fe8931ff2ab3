"""Asking the engine for work, and waiting until it is done.

A request is a row in the database, which the process that holds the engine's lock answers. If no
process holds the lock, the caller takes it and runs the engine itself.
"""

import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from typing import TYPE_CHECKING

from ..conventions.progress import doing
from ..engine.learner_errors import LearnerError
from ..storage import facts, requests
from ..storage.derived.views import View
from ..storage.errors import TunetreeError
from ..storage.requests import RequestKind
from ..storage.scanned import analyses, files
from . import settings
from .exchange import saved_playlists
from .library import Library

if TYPE_CHECKING:
    from ..engine.model import StoredModel

# The pause between looks at a request that another process serves. It is too short to notice.
POLL_S = 0.02
# The pause between engine steps in this process, which leaves the cores to the workers.
STEP_S = 0.05
# What the user is told during a wait. A scan has stages, which its caller reads from the status.
_DESCRIPTIONS = {"update": "updating the views", "relearn": "learning"}


def wait_for(
    library: Library,
    kind: RequestKind,
    *,
    jobs: int | None = None,
    heartbeat: Callable[[], None] = lambda: None,
) -> None:
    """Queue a request for an update, a relearning or a scan, and return once it is answered.

    The views and the saved playlists then show every change made before the call. `heartbeat` is
    called often during the wait. `LearnerError` is raised if only the relearning failed, and
    `TunetreeError` for any other failure.
    """
    db = library.db
    request_id = requests.add(db, kind)
    try:
        with doing(_DESCRIPTIONS[kind]) if kind in _DESCRIPTIONS else nullcontext():
            while not (outcome := requests.by_id(db, request_id)).answered:
                with library.state_dirs.engine_lock.attempt() as locked:
                    if locked:
                        _run_engine_until_answered(library, request_id, kind, jobs, heartbeat)
                        continue
                heartbeat()
                time.sleep(POLL_S)
    finally:
        requests.withdraw(db, request_id)
    saved_playlists.refresh(library)
    if outcome.error == facts.notice(db, "relearning"):
        raise LearnerError(outcome.error)
    if outcome.error:
        raise TunetreeError(outcome.error)


def _run_engine_until_answered(
    library: Library,
    request_id: int,
    kind: RequestKind,
    jobs: int | None,
    heartbeat: Callable[[], None],
) -> None:
    from ..engine.loop import Engine

    options = settings.load().options(jobs)
    with closing(
        Engine(library.db, library.state_dirs, options, serves_up_to=kind, heartbeat=heartbeat)
    ) as engine:
        engine.step()
        while not requests.by_id(library.db, request_id).answered:
            heartbeat()
            time.sleep(STEP_S)
            engine.step()


def scan(
    library: Library,
    *,
    jobs: int | None = None,
    retry: bool = False,
    outdated_too: bool = False,
    heartbeat: Callable[[], None] = lambda: None,
) -> None:
    """Scan the whole library, analyse new files and relearn.

    With `retry`, files whose analysis failed are tried again. With `outdated_too`, it also waits
    for the analyses of an earlier version to be redone. A failure of the learner is not raised, but
    appears among the warnings of the library's status.
    """
    if retry:
        analyses.retry_failed(library.db)
    facts.set_notice(library.db, "updating", "")
    facts.set_notice(library.db, "relearning", "")
    with suppress(LearnerError):
        wait_for(library, "reanalyse" if outdated_too else "scan", jobs=jobs, heartbeat=heartbeat)


def view_with_model(library: Library, name: str) -> View:
    """Return the view of this name, first relearning if its model is absent or provisional.

    Nothing is relearned while tracks are still waiting for analysis.
    """
    view = library.view(name)
    if view.method and (view.vector_file is None or view.report.provisional):
        counts = files.state_counts(library.db)
        outdated = view.learned_tick < facts.count(library.db, "tick")
        if outdated and counts.get("analysed") and not counts.get("pending"):
            with suppress(LearnerError):  # without a model, the view still shows the folders
                wait_for(library, "relearn")
    return library.view(name)


def relearn_if_due(library: Library, name: str) -> None:
    """Relearn now if a learned view's model is out of date, as the daemon would do later."""
    from ..engine.views import stale_views

    view = library.learned_view(name)
    if any(stale.id == view.id for stale in stale_views(library.db, library.state_dirs)):
        with suppress(LearnerError):  # the view that failed may be another one
            wait_for(library, "relearn")


def stored_model(library: Library, name: str) -> "StoredModel":
    """Return a learned view's model and vectors, relearning first if they are not stored."""
    from ..engine.model import StoredModel

    if model := StoredModel.of(library.state_dirs, library.learned_view(name)):
        return model
    with suppress(LearnerError):  # the view that failed may be another one
        wait_for(library, "relearn")
    if model := StoredModel.of(library.state_dirs, library.view(name)):
        return model
    raise TunetreeError(facts.notice(library.db, "relearning") or _why_no_model(library))


def _why_no_model(library: Library) -> str:
    counts = files.state_counts(library.db)
    if counts.get("pending") or not any(counts.values()):
        return f"no track of {library.root} is analysed yet; run `tunetree scan`"
    return f"every track of {library.root} is silent, unreadable or missing; see `tunetree status`"
