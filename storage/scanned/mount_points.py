"""The folders that lay on another file system than their parent when they last held music."""

import os
from collections.abc import Iterable

from ..database import Database


def every(db: Database) -> set[str]:
    return set(map(os.fsdecode, db.column("SELECT path FROM mount_points")))


def update(db: Database, *, add: Iterable[str], remove: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO mount_points VALUES (?)", _rows(add))
    db.executemany("DELETE FROM mount_points WHERE path = ?", _rows(remove))


def _rows(paths: Iterable[str]) -> list[tuple[bytes]]:
    return [(os.fsencode(path),) for path in paths]
