"""The journal of filings, which is written before any file moves."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Literal

from ..database import Database, Row, decoded, encoded
from . import sequence

State = Literal["planned", "done", "undoing"]
# An `album` is an album's own folder, and a `folder` any other. A `link` is a symbolic link whose
# text stays as it is.
Kind = Literal["file", "link", "folder", "album"]


@dataclass(frozen=True, slots=True)
class Transfer:
    """The move or copy of one file or folder. Only a track's file has a `track`."""

    track: int | None
    source: str
    target: str
    copies: bool
    kind: Kind = "file"
    # The transfers of a batch, such as an album, are all made or none is. Format 1 has no batches.
    batch: int | None = None
    identity: bytes | None = None  # tells the file from another that takes its name
    new_folders: int = 0  # how many levels above the target do not exist yet
    old_folders: int = 0  # how many levels above the source are removed if they are left empty
    position: int = 0
    done: bool = False
    error: str | None = None
    found: str | None = None  # where the last undo found the file, if it was to put it back
    given_up: bool = False  # the last undo could not find the file, and has said so

    @property
    def is_folder(self) -> bool:
        return self.kind in ("folder", "album")


@dataclass(frozen=True, slots=True)
class Filing:
    id: int
    sequence: float
    guessed: bool
    state: State
    transfers: tuple[Transfer, ...]


_FIELDS = tuple(field.name for field in fields(Transfer))
_COLUMNS = ", ".join(("track_id", *_FIELDS[1:]))
_PATH_FIELDS = ("source", "target", "error", "found")  # stored as bytes, as any name may be


def batches(transfers: Iterable[Transfer]) -> list[list[Transfer]]:
    """Group transfers by batch. In format 1, a track and the files of its name form one."""
    grouped = defaultdict(list)
    for step in transfers:
        grouped[os.path.splitext(step.source)[0] if step.batch is None else step.batch].append(step)
    return list(grouped.values())


def _to_row(step: Transfer) -> list[object]:
    values = ((name, getattr(step, name)) for name in _FIELDS)
    return [encoded(value) if name in _PATH_FIELDS else value for name, value in values]


def _from_row(row: Row) -> Transfer:
    values = zip(_FIELDS, row, strict=True)
    return Transfer(*(decoded(v) if name in _PATH_FIELDS else v for name, v in values))  # type: ignore[arg-type]


def by_id(db: Database, filing: int) -> Filing:
    order, guessed, state = db.execute(
        "SELECT sequence, guessed, state FROM filings WHERE id = ?", (filing,)
    ).fetchone()
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM journal WHERE filing_id = ? ORDER BY position", (filing,)
    )
    return Filing(filing, order, guessed, state, tuple(map(_from_row, rows)))


def unfinished(db: Database) -> list[Filing]:
    ids = db.column("SELECT id FROM filings WHERE state != 'done' ORDER BY id")
    return [by_id(db, filing) for filing in ids]


def undoable(db: Database, after: float) -> list[int]:
    """Return the filings after a place in the sequence that left a track filed, newest first."""
    return db.column(
        """SELECT id FROM filings WHERE state = 'done' AND sequence > ? AND EXISTS
           (SELECT 1 FROM journal WHERE filing_id = id AND done AND track_id NOTNULL)
           ORDER BY sequence DESC, id DESC""",
        (after,),
    )


def add(db: Database, transfers: Iterable[Transfer], now: float, *, guessed: bool) -> int:
    """Write a filing's plan, for the engine to carry out, and return the filing's id."""
    filing = db.insert(
        "INSERT INTO filings (at, sequence, guessed, state) VALUES (?, ?, ?, 'planned')",
        (now, sequence.following(db, now), guessed),
    )
    save(db, filing, transfers)
    return filing


def save(db: Database, filing: int, transfers: Iterable[Transfer]) -> None:
    db.executemany(
        f"REPLACE INTO journal (filing_id, {_COLUMNS}) VALUES (?{', ?' * len(_FIELDS)})",
        ((filing, *_to_row(step)) for step in transfers),
    )


def set_state(db: Database, filing: int, state: State) -> None:
    db.execute("UPDATE filings SET state = ? WHERE id = ?", (state, filing))


def cancel(db: Database, filing: int) -> bool:
    """Tell whichever process carries out a filing to stop. Return whether the filing exists."""
    return db.execute("UPDATE filings SET cancelled = 1 WHERE id = ?", (filing,)).rowcount > 0


def is_cancelled(db: Database, filing: int) -> bool:
    return bool(db.value("SELECT cancelled FROM filings WHERE id = ?", (filing,)))
