"""What the user chose for one library. Unlike facts, choices are kept in backups."""

from typing import Literal

from ..database import Database

Name = Literal["filing"]


def get(db: Database, name: Name) -> str | None:
    value: str | None = db.value("SELECT value FROM choices WHERE name = ?", (name,))
    return value


def save(db: Database, name: Name, value: str | None) -> None:
    """Store a choice, or with None withdraw it."""
    if value is None:
        db.execute("DELETE FROM choices WHERE name = ?", (name,))
    else:
        db.execute("REPLACE INTO choices VALUES (?, ?)", (name, value))
