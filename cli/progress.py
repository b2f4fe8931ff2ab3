"""Showing a scan's progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..library import Library
from ..library.status import Status, status
from .output import note

# How often it is redrawn on a terminal, and how often a line is written to anything else.
REDRAW_S = 0.25
LOG_EVERY_S = 10.0


def _throttled(
    library: Library, every: float, show: Callable[[Status], None]
) -> Callable[[], None]:
    due = time.monotonic() + every

    def heartbeat() -> None:
        nonlocal due
        if time.monotonic() >= due:
            show(status(library))
            due = time.monotonic() + every

    return heartbeat


def _stage(state: Status) -> str:
    return state.summary if state.pending else "learning" if state.tracks else "looking for music"


@contextmanager
def progress(library: Library) -> Iterator[Callable[[], None]]:
    """Yield a function to call often while the engine works."""
    if not sys.stderr.isatty():
        yield _throttled(library, LOG_EVERY_S, lambda state: note(_stage(state)))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), BarColumn(), TextColumn("{task.description}")
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("looking for music", total=None)

        def show(state: Status) -> None:
            done = state.tracks - state.pending
            # A finished bar would stop its spinner while the learning goes on.
            bar.update(task, description=_stage(state), completed=done, total=state.tracks + 0.01)

        yield _throttled(library, REDRAW_S, show)
