"""The library's folders that were mount points when they last held music.

They help to tell an unmounted disk from deleted files.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ..database import Database


class Departure(NamedTuple):
    """The Unix time at which all tracks below a mount point went missing together."""

    path: str
    at: float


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


def departures(db: Database) -> set[Departure]:
    rows = db.execute("SELECT path, at FROM disk_departures")
    return {Departure(os.fsdecode(path), at) for path, at in rows}
