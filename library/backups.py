"""Keeping what the user gave in one portable file."""

import time
from collections.abc import Callable
from pathlib import Path

from ..engine.layout import Layout
from ..storage import backups
from ..storage.backups import Restored
from . import work
from .handle import Library


def backup(library: Library, target: Path) -> None:
    backups.write(library.db, target.expanduser().absolute())


def restore(library: Library, source: Path, pulse: Callable[[], None] = lambda: None) -> Restored:
    """Apply a backup. The first scan learns each file's sound; the second obeys restored roles."""
    backups.check(source)
    work.scan(library, pulse=pulse)
    restored = backups.restore(library.db, source, time.time())
    with library.db.writing():
        Layout(library.db).refresh_all_roles()
    work.scan(library, pulse=pulse)
    return restored
