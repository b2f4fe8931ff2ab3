"""The exports that the daemon keeps current."""

import os
from dataclasses import dataclass

from ..database import Database


@dataclass(frozen=True, slots=True)
class Export:
    """A file or folder to which a view is exported again whenever the view changes."""

    target: str  # its path
    format: str
    view: int
    relative: bool  # whether it refers to tracks by relative paths
    revision: int  # the view's revision when the export was last written


def every(db: Database) -> list[Export]:
    return [
        Export(
            target=os.fsdecode(row["target"]),
            format=row["format"],
            view=row["view_id"],
            relative=row["relative"],
            revision=row["revision"],
        )
        for row in db.named_rows("SELECT * FROM exports")
    ]


def save(db: Database, export: Export) -> None:
    """Store an export, replacing any that has the same target."""
    db.execute(
        "INSERT OR REPLACE INTO exports VALUES (?, ?, ?, ?, ?)",
        (os.fsencode(export.target), export.format, export.view, export.relative, export.revision),
    )


def delete(db: Database, target: str) -> bool:
    """Stop keeping an export current, and return whether it was stored. Its files are left."""
    return db.execute("DELETE FROM exports WHERE target = ?", (os.fsencode(target),)).rowcount > 0


def set_revision(db: Database, target: str, revision: int) -> None:
    """Record which revision of its view an export was last written from."""
    db.execute("UPDATE exports SET revision = ? WHERE target = ?", (revision, os.fsencode(target)))
