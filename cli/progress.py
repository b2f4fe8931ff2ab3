"""Showing a scan's progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..library import Library
from ..library.status import Status, status
from .output import print_remark

# On a terminal the progress bar is redrawn this often, which looks smooth and costs little.
REDRAW_S = 0.25
# Elsewhere a line is written this often, which keeps a log short.
LOG_EVERY_S = 10.0


def _throttled(
    library: Library, every: float, show: Callable[[Status], None]
) -> Callable[[], None]:
    """Return a function that passes the library's status to `show` at most once in `every` s."""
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
    """Show progress during the block. Yield the function to call often while the engine works."""
    if not sys.stderr.isatty():
        yield _throttled(library, LOG_EVERY_S, lambda state: print_remark(_stage(state)))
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
