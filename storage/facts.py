"""Single facts about a library, and the tick that orders its changes."""

import os
from typing import Literal

from .database import Database

Counter = Literal[
    "tick",
    "analyses_run",
    "evidence_tick",
    "lesson_tick",
    "recordings_known",
    "sources",
    "rules",
    "restarted_at",
]
# Each is a sentence for the user, and empty while all is well.
Notice = Literal[
    "offline", "watching", "unreadable", "trouble", "updating", "relearning", "restarted"
]


def _get(db: Database, name: str) -> object:
    return db.value("SELECT value FROM facts WHERE name = ?", (name,))


def _set(db: Database, name: str, value: object) -> None:
    if _get(db, name) != value:
        db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))


def _text(db: Database, name: str) -> str:
    value = _get(db, name)
    return os.fsdecode(value) if isinstance(value, bytes) else ""


def root(db: Database) -> str:
    return _text(db, "root")


def set_root(db: Database, path: str) -> None:
    _set(db, "root", os.fsencode(path))


def notice(db: Database, name: Notice) -> str:
    return _text(db, name)


def set_notice(db: Database, name: Notice, text: str) -> None:
    _set(db, name, os.fsencode(text))


def count(db: Database, name: Counter) -> int:
    value = _get(db, name)
    return value if isinstance(value, int) else 0


def set_count(db: Database, name: Counter, value: int) -> None:
    _set(db, name, value)


def advance(db: Database, name: Counter = "tick", by: int = 1) -> int:
    value = count(db, name) + by
    _set(db, name, value)
    return value


def mark(db: Database, name: Literal["evidence_tick", "lesson_tick"]) -> None:
    """Record that the lessons, or evidence such as plays, have just changed."""
    _set(db, name, advance(db))


def rate(db: Database) -> float:
    """Return how many tracks a second are being analysed, or 0."""
    value = _get(db, "rate")
    return value if isinstance(value, float) else 0.0


def set_rate(db: Database, tracks_per_second: float) -> None:
    _set(db, "rate", tracks_per_second)
