"""The exports that the daemon keeps current."""

import os
from dataclasses import dataclass

from ..database import Database


@dataclass(frozen=True, slots=True)
class Export:
    target: str
    format: str
    view: int
    relative: bool
    revision: int


def every(db: Database) -> list[Export]:
    return [Export(os.fsdecode(row[0]), *row[1:]) for row in db.execute("SELECT * FROM exports")]


def keep(db: Database, export: Export) -> None:
    db.execute(
        "INSERT OR REPLACE INTO exports VALUES (?, ?, ?, ?, ?)",
        (os.fsencode(export.target), export.format, export.view, export.relative, export.revision),
    )


def drop(db: Database, target: str) -> bool:
    return db.execute("DELETE FROM exports WHERE target = ?", (os.fsencode(target),)).rowcount > 0


def set_revision(db: Database, target: str, revision: int) -> None:
    db.execute("UPDATE exports SET revision = ? WHERE target = ?", (revision, os.fsencode(target)))
