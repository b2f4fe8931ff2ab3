"""The journal of copies that go to the trash. Each entry is written before its file is moved."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..database import Database, decode_path, encode_path
from . import action_order

# The engine has work to do on an entry that is "planned" or "restoring". An entry is "lost" once an
# undo has reported that its file is gone from the trash.
State = Literal["planned", "trashed", "refused", "restoring", "restored", "lost"]


class Removal(NamedTuple):
    """A track to send to the trash, its path as the library stores it, and the copy that stays."""

    track: int
    path: str
    kept: int


@dataclass(frozen=True, slots=True)
class Entry:
    """One file in the journal. The entries of one request share their `sequence`."""

    id: int
    sequence: float
    state: State
    track: int
    path: str
    kept: int
    trash_path: str | None  # absolute; stored before the file is moved there
    identity: bytes | None  # distinguishes the file from another with the same name in the trash
    error: str | None  # why it was not trashed, or not restored
    saved: str | None  # what `merged_tracks.split` needs to bring the track back


def _select(db: Database, condition: str, *parameters: object) -> list[Entry]:
    rows = db.named_rows(f"SELECT * FROM trash_journal WHERE {condition} ORDER BY id", parameters)
    return [
        Entry(
            id=row["id"],
            sequence=row["sequence"],
            state=row["state"],
            track=row["track_id"],
            path=decode_path(row["path"]) or "",
            kept=row["kept_id"],
            trash_path=decode_path(row["trash_path"]),
            identity=row["identity"],
            error=decode_path(row["error"]),
            saved=row["saved"],
        )
        for row in rows
    ]


def add(db: Database, removals: Iterable[Removal]) -> float:
    """Write a request for the engine to carry out, and return its number in the sequence."""
    sequence = action_order.next_number(db, time.time())
    db.executemany(
        """INSERT INTO trash_journal (sequence, state, track_id, path, kept_id)
           VALUES (?, 'planned', ?, ?, ?)""",
        ((sequence, track, encode_path(path), kept) for track, path, kept in removals),
    )
    return sequence


def save(db: Database, entry: Entry) -> None:
    trash_path, error = encode_path(entry.trash_path), encode_path(entry.error)
    db.execute(
        """UPDATE trash_journal SET state = ?, trash_path = ?, identity = ?, error = ?, saved = ?
           WHERE id = ?""",
        (entry.state, trash_path, entry.identity, error, entry.saved, entry.id),
    )


def of_request(db: Database, sequence: float) -> list[Entry]:
    return _select(db, "sequence = ?", sequence)


def unfinished(db: Database) -> list[Entry]:
    """Return the entries whose files are still to be trashed or restored, oldest first."""
    return _select(db, "state IN ('planned', 'restoring')")


def last_undoable(db: Database) -> float:
    """Return the number of the last request that has a file in the trash, or 0."""
    sql = "SELECT max(sequence) FROM trash_journal WHERE state IN ('trashed', 'restoring')"
    return db.value(sql) or 0.0


def start_restoring(db: Database, sequence: float) -> None:
    """Ask the engine to bring back the files that a request sent to the trash."""
    db.execute(
        "UPDATE trash_journal SET state = 'restoring' WHERE sequence = ? AND state = 'trashed'",
        (sequence,),
    )
