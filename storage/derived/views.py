"""The views, and how far each has caught up with the library."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from ..database import Database, Row, listed, unlisted

LEARNED, ARTIST, MOOD, FOLDERS = BUILT_IN = (1, 2, 3, 4)


@dataclass(frozen=True, slots=True)
class VectorExtent:
    """How much of a view's vector file is valid, and the checksum of that part."""

    rows: int = 0
    changes: int = 0
    checksum: int = 0


@dataclass(frozen=True, slots=True)
class Report:
    """What a learned view's model weighs, and how well it does on the user's folders."""

    facets: Mapping[str, float] = field(default_factory=dict)
    sources: Mapping[str, float] = field(default_factory=dict)
    facet_versions: Mapping[str, int] = field(
        default_factory=dict
    )  # the versions that it was fitted on
    accuracy: float | None = None
    misplaced: tuple[tuple[int, int], ...] = ()  # a track, and the group that fits it better
    track_count: int = 0
    provisional: bool = False  # its tree is not worth holding still
    vectors: VectorExtent = VectorExtent()


@dataclass(frozen=True, slots=True)
class View:
    id: int
    name: str
    method: str | None
    albums: bool
    updated: int
    learned: int
    revision: int
    vector_file: str | None
    model: bytes | None
    facets: tuple[str, ...]
    report: Report


def _from_row(row: Row) -> View:
    report = json.loads(row[10])
    report["misplaced"] = tuple(map(tuple, report.get("misplaced", ())))
    report["vectors"] = VectorExtent(**report.get("vectors", {}))
    return View(*row[:9], facets=unlisted(row[9]), report=Report(**report))  # type: ignore[misc]


def every(db: Database) -> list[View]:
    rows = db.execute(
        """SELECT id, name, method, albums, placed, learned, revision, generation, model, facets,
                  report FROM views ORDER BY id"""
    )
    return [_from_row(row) for row in rows]


def by_id(db: Database, view: int) -> View:
    return next(found for found in every(db) if found.id == view)


def add(db: Database, name: str, method: str, facets: tuple[str, ...], albums: bool) -> int:
    view = db.insert(
        "INSERT INTO views (name, method, facets, albums) VALUES (?, ?, ?, ?)",
        (name, method, listed(facets), albums),
    )
    db.execute(
        "INSERT INTO groups (view_id, id, name, sort_key) VALUES (?, 0, ?, '')", (view, name)
    )
    return view


def configure(db: Database, view: int, method: str, facets: tuple[str, ...], albums: bool) -> None:
    db.execute(
        """UPDATE views SET method = ?, facets = ?, albums = ?, generation = NULL, learned = -1,
                            report = '{"provisional": true}'
           WHERE id = ?""",
        (method, listed(facets), albums, view),
    )


def remove(db: Database, view: int) -> None:
    db.execute("DELETE FROM views WHERE id = ?", (view,))


def set_updated(db: Database, view: int, tick: int) -> None:
    db.execute("UPDATE views SET placed = ?, revision = revision + 1 WHERE id = ?", (tick, view))


def set_vector_file(db: Database, view: int, vector_file: str | None, tick: int) -> None:
    """Switch to a model that knows every change up to a tick. Later ones are placed again."""
    db.execute(
        """UPDATE views SET generation = ?1, learned = ?2, placed = ?2, revision = revision + 1
           WHERE id = ?3""",
        (vector_file, tick, view),
    )


def drop_vector_file(db: Database, view: int) -> None:
    """Stop using a view's model, which makes the view due for relearning. Its tree stays."""
    db.execute("UPDATE views SET generation = NULL, learned = -1 WHERE id = ?", (view,))


def set_model(db: Database, view: int, model: bytes, report: Report) -> None:
    db.execute(
        "UPDATE views SET model = ?, report = ? WHERE id = ?",
        (model, json.dumps(asdict(report)), view),
    )


def take_group_ids(db: Database, view: int, count: int) -> range:
    """Return ids that no group of the view has ever had."""
    first = db.value("SELECT last_group + 1 FROM views WHERE id = ?", (view,))
    db.execute("UPDATE views SET last_group = last_group + ? WHERE id = ?", (count, view))
    return range(first, first + count)
