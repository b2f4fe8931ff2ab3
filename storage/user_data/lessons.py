"""What the user taught."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from .. import facts
from ..database import IN_LIST, Database, decoded, encoded, listed, unlisted
from ..scanned import files
from . import effects, sequence
from .effects import Effect

Kind = Literal["move", "closer", "together", "apart", "place", "mood", "rename", "feedback"]

# The source of a lesson that only serves another, and is neither listed nor forgotten by itself.
IMPLIED = "implied"


@dataclass(frozen=True, slots=True)
class Lesson:
    """A lesson, with those of its tracks for which it still holds."""

    kind: Kind
    given_by: str
    view: int
    at: float
    tracks: tuple[int, ...] = ()
    origin: str | None = None
    destination: str | None = None
    folder: int | None = None
    names: tuple[str, ...] = ()
    value: str | None = None
    filing: int | None = None
    id: int = 0
    effect: Effect | None = None  # None until the views show the lesson
    overruled: bool = False
    sequence: float = 0.0  # its place among all lessons and filings


@dataclass(frozen=True, slots=True)
class Correction:
    """One track's part in a move that is in force."""

    lesson: int
    track: int
    came_from: tuple[int, ...]
    folder: int | None


def _select(db: Database, condition: str, *parameters: object) -> list[Lesson]:
    """Return the lessons in force that meet an SQL condition, oldest first."""
    rows = db.named_rows(
        f"""SELECT *, (SELECT json_group_array(track_id) FROM
                          (SELECT track_id FROM lesson_tracks WHERE lesson_id = lessons.id
                           AND superseded_by IS NULL ORDER BY position)) AS tracks
            FROM lessons WHERE retracted_at IS NULL AND {condition} ORDER BY sequence, id""",
        parameters,
    )
    return [_from_row(row) for row in rows if row["tracks"] != "[]" or row["kind"] == "rename"]


def _from_row(row: sqlite3.Row) -> Lesson:
    return Lesson(
        kind=row["kind"],
        given_by=row["source"],
        view=row["view_id"],
        at=row["at"],
        tracks=unlisted(row["tracks"]),
        origin=decoded(row["origin"]),
        destination=decoded(row["destination"]),
        folder=row["folder_id"],
        names=unlisted(row["names"]),
        value=row["value"],
        filing=row["filing_id"],
        id=row["id"],
        effect=row["effect"] and effects.from_json(row["effect"]),
        overruled=bool(row["overruled"]),
        sequence=row["sequence"],
    )


def in_force(db: Database) -> list[Lesson]:
    """Return the lessons in force, oldest first."""
    return _select(db, "source != ?", IMPLIED)


def newest(db: Database) -> list[Lesson]:
    """Return the last lesson that was given, if it is in force."""
    last = "SELECT id FROM lessons ORDER BY sequence DESC, id DESC LIMIT 1"
    return _select(db, f"id = ({last}) AND source != ?", IMPLIED)


def of_view(db: Database, view: int, kinds: Iterable[Kind]) -> list[Lesson]:
    return _select(db, f"view_id = ? AND kind {IN_LIST}", view, listed(kinds))


def by_ids(db: Database, ids: Iterable[int]) -> list[Lesson]:
    return _select(db, f"id {IN_LIST}", listed(ids))


def about(db: Database, track: int) -> list[Lesson]:
    own = "SELECT lesson_id FROM lesson_tracks WHERE track_id = ? AND superseded_by IS NULL"
    return _select(db, f"id IN ({own})", track)


def of_filing(db: Database, filing: int) -> list[Lesson]:
    return _select(db, "filing_id = ?", filing)


def without_effect(db: Database, view: int) -> list[Lesson]:
    return _select(db, "view_id = ? AND effect IS NULL", view)


def gesture(
    db: Database, source: str, folder: int | None, start: float, end: float
) -> Lesson | None:
    """Return the latest move into a taste folder, or into none, that went on within a period."""
    condition = "kind = 'move' AND source = ? AND folder_id IS ? AND until >= ? AND at <= ?"
    found = _select(db, condition, source, folder, start, end)
    return found[-1] if found else None


def corrections(db: Database, tracks: Iterable[int] | None = None) -> list[Correction]:
    only = "" if tracks is None else f"AND track_id {IN_LIST}"
    rows = db.execute(
        f"""SELECT id, track_id, came_from, folder_id
            FROM lesson_tracks JOIN lessons ON id = lesson_id
            WHERE kind = 'move' AND retracted_at IS NULL AND superseded_by IS NULL {only}""",
        () if tracks is None else (listed(tracks),),
    )
    return [Correction(row[0], row[1], unlisted(row[2]), row[3]) for row in rows]


def ever_corrected_moods(db: Database) -> list[int]:
    return db.column(
        """SELECT track_id FROM lessons JOIN lesson_tracks ON id = lesson_id WHERE kind = 'mood'"""
    )


def add(db: Database, lesson: Lesson, came_from: Sequence[tuple[int, ...]] = ()) -> int:
    lesson_id = db.insert(
        """INSERT INTO lessons (kind, source, view_id, at, until, origin, destination, folder_id,
                                names, value, filing_id, sequence)
           VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)""",
        (
            lesson.kind,
            lesson.given_by,
            lesson.view,
            lesson.at,
            encoded(lesson.origin),
            encoded(lesson.destination),
            lesson.folder,
            listed(lesson.names),
            lesson.value,
            lesson.filing,
            sequence.following(db, lesson.at),
        ),
    )
    _add_tracks(db, lesson_id, lesson, came_from)
    return lesson_id


def extend(
    db: Database, lesson_id: int, more: Lesson, came_from: Sequence[tuple[int, ...]]
) -> None:
    """Add to a move whose gesture goes on."""
    order = sequence.following(db, more.at)
    db.execute(
        """UPDATE lessons SET until = max(until, ?), sequence = ?, origin = ?, destination = ?,
                              effect = NULL WHERE id = ?""",
        (more.at, order, encoded(more.origin), encoded(more.destination), lesson_id),
    )
    _add_tracks(db, lesson_id, more, came_from)


def _add_tracks(
    db: Database, lesson_id: int, lesson: Lesson, came_from: Sequence[tuple[int, ...]]
) -> None:
    superseded = {"move": ["move", "place"], "place": ["place"], "mood": ["mood"]}.get(lesson.kind)
    if superseded:
        db.execute(
            f"""UPDATE lesson_tracks SET superseded_by = ?
                WHERE track_id {IN_LIST} AND superseded_by IS NULL AND EXISTS
                (SELECT 1 FROM lessons WHERE id = lesson_id AND view_id = ? AND kind {IN_LIST})""",
            (lesson_id, listed(lesson.tracks), lesson.view, listed(superseded)),
        )
    start = db.value("SELECT max(position) FROM lesson_tracks WHERE lesson_id = ?", (lesson_id,))
    db.executemany(
        "INSERT INTO lesson_tracks VALUES (?, ?, ?, ?, NULL)",
        [
            (lesson_id, (start or 0) + 1 + i, track, listed(came_from[i] if came_from else ()))
            for i, track in enumerate(lesson.tracks)
        ],
    )
    files.touch(db, lesson.tracks)
    facts.mark(db, "lesson_tick")


def move_back(db: Database, lesson_id: int, tracks: list[int]) -> None:
    """Take tracks out of a move, and let what that move superseded hold again."""
    db.execute(
        f"""UPDATE lesson_tracks SET superseded_by = NULL
            WHERE superseded_by = ? AND track_id {IN_LIST}""",
        (lesson_id, listed(tracks)),
    )
    withdraw(db, lesson_id, tracks)


def withdraw(db: Database, lesson_id: int, tracks: list[int]) -> None:
    db.execute(
        f"UPDATE lesson_tracks SET superseded_by = ?1 WHERE lesson_id = ?1 AND track_id {IN_LIST}",
        (lesson_id, listed(tracks)),
    )
    facts.mark(db, "lesson_tick")


def retract(db: Database, lesson: Lesson, now: float) -> None:
    """End a lesson. What it superseded holds again, unless its files have moved on."""
    db.execute("UPDATE lessons SET retracted_at = ? WHERE id = ?", (now, lesson.id))
    if lesson.kind != "move":
        db.execute(
            f"""UPDATE lesson_tracks SET superseded_by = NULL
                WHERE track_id {IN_LIST} AND superseded_by = ?""",
            (listed(lesson.tracks), lesson.id),
        )
    files.touch(db, lesson.tracks)
    facts.mark(db, "lesson_tick")


def undo_filing(db: Database, filing: int, tracks: list[int]) -> None:
    """Take tracks whose files are back out of a filing's lesson."""
    for lesson_id in db.column("SELECT id FROM lessons WHERE filing_id = ?", (filing,)):
        move_back(db, lesson_id, tracks)


def implied_by(db: Database, lesson: Lesson) -> list[Lesson]:
    return _select(db, "source = ? AND until = ? AND view_id = ?", IMPLIED, lesson.at, lesson.view)


def set_effect(db: Database, lesson_id: int, effect: Effect) -> None:
    db.execute("UPDATE lessons SET effect = ? WHERE id = ?", (effects.to_json(effect), lesson_id))


def set_overruled(db: Database, view: int, ids: Iterable[int]) -> None:
    db.execute(
        "UPDATE lessons SET overruled = NOT overruled"
        f" WHERE view_id = ? AND overruled != (id {IN_LIST})",
        (view, listed(ids)),
    )


def follow_renames(db: Database, renamed: Callable[[str], str]) -> None:
    """Rewrite the folders that moves name."""
    rows = db.execute("SELECT id, origin, destination FROM lessons WHERE kind = 'move'").fetchall()
    for lesson_id, *old in rows:
        new = [os.fsencode(renamed(os.fsdecode(path))) for path in old]
        if new != old:
            db.execute(
                "UPDATE lessons SET origin = ?, destination = ? WHERE id = ?", (*new, lesson_id)
            )
