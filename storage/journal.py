"""The journal of filings, which is written before any file moves."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .database import Database, decoded, encoded

State = Literal["planned", "done", "undoing"]


@dataclass(frozen=True, slots=True)
class Transfer:
    """One file's way. Lyrics and covers have no track."""

    track: int | None
    source: str
    target: str
    copies: bool
    new_folders: int = 0  # how many levels above the target do not exist yet
    position: int = 0
    done: bool = False
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Filing:
    id: int
    at: float
    guessed: bool
    state: State
    transfers: tuple[Transfer, ...]


def _select(db: Database, condition: str, *parameters: object) -> list[Filing]:
    rows = db.execute(f"SELECT id, at, guessed, state FROM filings WHERE {condition}", parameters)
    return [Filing(*row, transfers=_transfers(db, row[0])) for row in rows]  # type: ignore[misc]


def _transfers(db: Database, filing: int) -> tuple[Transfer, ...]:
    rows = db.execute(
        """SELECT track_id, source, target, error, copies, new_folders, position, done FROM journal
           WHERE filing_id = ? ORDER BY position""",
        (filing,),
    )
    return tuple(
        Transfer(
            track, os.fsdecode(source), os.fsdecode(target), copies, new, at, done, decoded(error)
        )
        for track, source, target, error, copies, new, at, done in rows
    )


def by_id(db: Database, filing: int) -> Filing:
    return _select(db, "id = ?", filing)[0]


def unfinished(db: Database) -> list[Filing]:
    return _select(db, "state IN ('planned', 'undoing') ORDER BY id")


def latest(db: Database) -> Filing | None:
    """Return the last filing that has a file to put back."""
    found = _select(
        db,
        """state = 'done' AND EXISTS (SELECT 1 FROM journal WHERE filing_id = id AND done)
           ORDER BY id DESC LIMIT 1""",
    )
    return found[0] if found else None


def plan(db: Database, transfers: Sequence[Transfer], now: float, *, guessed: bool) -> int:
    filing = db.insert(
        "INSERT INTO filings (at, guessed, state) VALUES (?, ?, 'planned')", (now, guessed)
    )
    for position, t in enumerate(transfers):
        paths = encoded(t.source), encoded(t.target)
        db.execute(
            "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)",
            (filing, position, t.track, *paths, t.copies, t.new_folders, encoded(t.error)),
        )
    return filing


def set_state(db: Database, filing: int, state: State) -> None:
    db.execute("UPDATE filings SET state = ? WHERE id = ?", (state, filing))


def record(db: Database, filing: int, transfer: Transfer) -> None:
    db.execute(
        "UPDATE journal SET done = ?, error = ? WHERE filing_id = ? AND position = ?",
        (transfer.done, encoded(transfer.error), filing, transfer.position),
    )
