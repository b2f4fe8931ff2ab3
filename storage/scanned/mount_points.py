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


def record_departure(db: Database, path: str, at: float) -> None:
    """Record that all tracks below a mount point went missing at one moment."""
    db.execute("INSERT OR IGNORE INTO disk_departures VALUES (?, ?)", (os.fsencode(path), at))


def departures(db: Database) -> set[tuple[str, float]]:
    """Return each recorded departure as its mount point and its time."""
    return {(os.fsdecode(path), at) for path, at in db.execute("SELECT * FROM disk_departures")}
