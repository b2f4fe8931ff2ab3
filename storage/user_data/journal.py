"""The journal of filings. A filing's plan is written here before any file is moved."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Literal

from ..database import Database, Row, decode_path, encode_path
from . import action_order

State = Literal["planned", "done", "undoing"]
# What a transfer moves. An `album` is the top folder of an album, and a `folder` is any other
# folder. A `link` is a symbolic link that is recreated with the same text.
Kind = Literal["file", "link", "folder", "album"]


@dataclass(frozen=True, slots=True)
class Transfer:
    """The move or copy of one file or folder, as a row of the journal.

    `track` is the track's id, or None for a folder or a file such as a cover. The paths are as the
    library stores them.
    """

    track: int | None
    old_path: str
    new_path: str
    copies: bool
    kind: Kind = "file"
    # The transfers of a batch, such as an album, are all made or none is. Format 1 has no batches.
    batch: int | None = None
    identity: bytes | None = None  # distinguishes the file from another with the same name
    new_folders: int = 0  # how many levels of folders above the new path do not exist yet
    old_folders: int = 0  # how many levels above the old path are removed if left empty
    position: int = 0  # its index in the filing
    done: bool = False
    error: str | None = None
    found_at: str | None = None  # the path from which the last undo planned to put the file back
    given_up: bool = False  # an undo could not reverse it, and has reported that
    was_guessed: bool = False  # its track lay at the old path on a suggestion, unconfirmed

    @property
    def is_folder(self) -> bool:
        return self.kind in ("folder", "album")


@dataclass(frozen=True, slots=True)
class Filing:
    """One filing in the journal, with all its transfers.

    `guessed` is true if it followed tunetree's suggestions rather than the user's choice. `state`
    is "planned" or "undoing" while the engine has work to do on it, and otherwise "done".
    """

    id: int
    guessed: bool
    state: State
    transfers: tuple[Transfer, ...]


_FIELDS = tuple(field.name for field in fields(Transfer))
# Each other column has the name of its field.
_COLUMN_OF = {"track": "track_id", "old_path": "source", "new_path": "target", "found_at": "found"}
_COLUMNS = ", ".join(_COLUMN_OF.get(name, name) for name in _FIELDS)
# These are stored as bytes, since a file name need not be valid UTF-8.
_PATH_FIELDS = ("old_path", "new_path", "error", "found_at")


def batches(transfers: Iterable[Transfer]) -> list[list[Transfer]]:
    """Group transfers by their batch.

    Transfers of format 1 have no batch, so a track is grouped with the files that have its name.
    """
    grouped = defaultdict(list)
    for transfer in transfers:
        grouped[
            os.path.splitext(transfer.old_path)[0] if transfer.batch is None else transfer.batch
        ].append(transfer)
    return list(grouped.values())


def _to_row(transfer: Transfer) -> list[object]:
    values = ((name, getattr(transfer, name)) for name in _FIELDS)
    return [encode_path(value) if name in _PATH_FIELDS else value for name, value in values]


def _from_row(row: Row) -> Transfer:
    values = zip(_FIELDS, row, strict=True)
    return Transfer(*(decode_path(v) if name in _PATH_FIELDS else v for name, v in values))  # type: ignore[arg-type]


def by_id(db: Database, filing: int) -> Filing:
    guessed, state = db.execute(
        "SELECT guessed, state FROM filings WHERE id = ?", (filing,)
    ).fetchone()
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM journal WHERE filing_id = ? ORDER BY position", (filing,)
    )
    return Filing(filing, guessed, state, tuple(map(_from_row, rows)))


def unfinished(db: Database) -> list[Filing]:
    """Return the filings that are still to be carried out or undone, oldest first."""
    ids = db.column("SELECT id FROM filings WHERE state != 'done' ORDER BY id")
    return [by_id(db, filing) for filing in ids]


def undoable(db: Database, after: float) -> list[int]:
    """Return the ids of the filings that still have a track to put back, newest first.

    Only filings whose number in the sequence of lessons and filings exceeds `after` are returned.
    """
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
        (now, action_order.next_number(db, now), guessed),
    )
    save(db, filing, transfers)
    return filing


def save(db: Database, filing: int, transfers: Iterable[Transfer]) -> None:
    """Store transfers of a filing, replacing any that have the same position."""
    db.executemany(
        f"REPLACE INTO journal (filing_id, {_COLUMNS}) VALUES (?{', ?' * len(_FIELDS)})",
        ((filing, *_to_row(transfer)) for transfer in transfers),
    )


def follow_renames(db: Database, renamed: Callable[[str], str]) -> None:
    """Rewrite both paths of each transfer that can be undone with `renamed`, which maps a path."""
    rows = db.execute(
        """SELECT id, position, source, target FROM filings JOIN journal ON filing_id = id
           WHERE state = 'done' AND done"""
    ).fetchall()
    for filing, position, *old in rows:
        new = [os.fsencode(renamed(os.fsdecode(path))) for path in old]
        if new != old:
            db.execute(
                "UPDATE journal SET source = ?, target = ? WHERE filing_id = ? AND position = ?",
                (*new, filing, position),
            )


def set_state(db: Database, filing: int, state: State) -> None:
    db.execute("UPDATE filings SET state = ? WHERE id = ?", (state, filing))


def cancel(db: Database, filing: int) -> bool:
    """Tell whichever process carries out a filing to stop. Return whether the filing exists."""
    return db.execute("UPDATE filings SET cancelled = 1 WHERE id = ?", (filing,)).rowcount > 0


def is_cancelled(db: Database, filing: int) -> bool:
    return bool(db.value("SELECT cancelled FROM filings WHERE id = ?", (filing,)))
