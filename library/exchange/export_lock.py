"""Keeping a command and the daemon from writing exports at the same time."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...storage.errors import TunetreeError
from ..library import Library

# Another process finishes its exports within this many seconds, even of a large library.
_PATIENCE_S = 300.0


@contextmanager
def sole_exporter(library: Library) -> Iterator[None]:
    """Wait until no other process is exporting from the library, and keep others waiting."""
    with library.state_dirs.export_lock.attempt(_PATIENCE_S) as locked:
        if not locked:
            raise TunetreeError("another export is still running; try again later")
        yield
