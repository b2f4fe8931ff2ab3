"""The queue through which front ends ask the engine for work."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .database import IN_LIST, Database, decoded, encoded, listed

# Each includes those before it.
Kind = Literal["update", "relearn", "scan"]
# Answers whose asker died are dropped once this many later requests have come.
KEPT = 1000


@dataclass(frozen=True, slots=True)
class Request:
    id: int
    kind: Kind
    answered: bool
    error: str | None


def _select(db: Database, condition: str, *parameters: object) -> list[Request]:
    rows = db.execute(f"SELECT * FROM requests WHERE {condition}", parameters)
    return [Request(row[0], row[1], row[2], decoded(row[3])) for row in rows]


def add(db: Database, kind: Kind) -> int:
    request = db.insert("INSERT INTO requests (kind) VALUES (?)", (kind,))
    db.execute("DELETE FROM requests WHERE answered AND id < ?", (request - KEPT,))
    return request


def unanswered(db: Database) -> list[Request]:
    return _select(db, "NOT answered")


def by_id(db: Database, request: int) -> Request:
    return _select(db, "id = ?", request)[0]


def answer(db: Database, ids: Iterable[int], error: str | None = None) -> None:
    if ids := list(ids):
        db.execute(
            f"UPDATE requests SET answered = 1, error = ? WHERE id {IN_LIST}",
            (encoded(error), listed(ids)),
        )


def withdraw(db: Database, request: int) -> None:
    db.execute("DELETE FROM requests WHERE id = ?", (request,))
