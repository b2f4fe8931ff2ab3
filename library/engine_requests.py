"""Asking the engine for work, and waiting for it. If nobody runs one, the asker does."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from ..engine.learner_errors import LearnerError
from ..storage import facts, requests
from ..storage.derived.views import View
from ..storage.errors import TunetreeError
from ..storage.requests import Kind
from ..storage.scanned import analyses, files
from . import settings
from .library import Library

if TYPE_CHECKING:
    from ..engine.model import StoredModel

POLL_S = 0.02
STEP_S = 0.05


def wait_for(
    library: Library,
    kind: Kind,
    *,
    jobs: int | None = None,
    heartbeat: Callable[[], None] = lambda: None,
) -> None:
    """Return once the views show every change so far. `heartbeat` is called meanwhile.

    `LearnerError` means that all was done except relearning, and `status` then says so.
    """
    db = library.db
    request = requests.add(db, kind)
    try:
        while not (state := requests.by_id(db, request)).answered:
            with library.state_dirs.engine_lock.attempt() as had:
                if had:
                    _serve(library, request, kind, jobs, heartbeat)
                    continue
            heartbeat()
            time.sleep(POLL_S)
    finally:
        requests.withdraw(db, request)
    if state.error == facts.notice(db, "relearning"):
        raise LearnerError(state.error)
    if state.error:
        raise TunetreeError(state.error)


def _serve(
    library: Library, request: int, kind: Kind, jobs: int | None, heartbeat: Callable[[], None]
) -> None:
    from ..engine.loop import Engine

    options = settings.load().options(jobs)
    with closing(
        Engine(library.db, library.state_dirs, options, serves_up_to=kind, heartbeat=heartbeat)
    ) as engine:
        engine.step()
        while not requests.by_id(library.db, request).answered:
            heartbeat()
            time.sleep(STEP_S)
            engine.step()


def scan(
    library: Library,
    *,
    jobs: int | None = None,
    retry: bool = False,
    heartbeat: Callable[[], None] = lambda: None,
) -> None:
    """Bring everything up to date. With `retry`, files that failed are tried again."""
    if retry:
        analyses.retry_failed(library.db)
    facts.set_notice(library.db, "updating", "")
    facts.set_notice(library.db, "relearning", "")
    with suppress(LearnerError):
        wait_for(library, "scan", jobs=jobs, heartbeat=heartbeat)


def settled_view(library: Library, name: str) -> View:
    """Return a view, after giving it a model if it is due one and the analysis has ended."""
    view = library.view(name)
    if view.method and (view.vector_file is None or view.report.provisional):
        counts = files.state_counts(library.db)
        behind = view.learned_tick < facts.count(library.db, "tick")
        if behind and counts.get("analysed") and not counts.get("pending"):
            with suppress(LearnerError):  # its tracks still have a place by their folders
                wait_for(library, "relearn")
    return library.view(name)


def stored_model(library: Library, name: str) -> "StoredModel":
    """Return a learned view's model and vectors, rebuilding them if need be."""
    from ..engine.model import StoredModel

    if found := StoredModel.of(library.state_dirs, library.learned_view(name)):
        return found
    with suppress(LearnerError):  # the view that failed may be another one
        wait_for(library, "relearn")
    if found := StoredModel.of(library.state_dirs, library.view(name)):
        return found
    raise TunetreeError(
        facts.notice(library.db, "relearning")
        or f"no track of {library.root} is analysed yet; run `tunetree scan`"
    )
