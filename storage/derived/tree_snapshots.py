"""Copies of a view's tree from before each lesson that reshaped it.

The learner edits the previous tree, and cannot tell from a merged group what its parts were.
Forgetting such a lesson therefore starts again from its snapshot.
"""

import json
import zlib
from dataclasses import astuple, dataclass

from .. import facts
from ..database import Database
from . import groups
from .groups import Group

# Snapshots kept for each view. One takes about 300 kB at 100,000 tracks. When a lesson without one
# is forgotten, its tracks are grouped by sound again.
MAX_SNAPSHOTS = 20


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The groups of a view, and the id of the group that directly holds each track."""

    groups: list[Group]
    group_by_track: dict[int, int]


def take(db: Database, view: int) -> Snapshot:
    """Return a view's tree as it is stored."""
    members = db.execute("SELECT track_id, group_id FROM members WHERE view_id = ?", (view,))
    return Snapshot(groups.of_view(db, view), dict(members))


def save(db: Database, view: int, lesson: int, snapshot: Snapshot) -> None:
    """Store the tree from before a lesson that has just been added."""
    members = snapshot.group_by_track
    text = json.dumps([list(map(astuple, snapshot.groups)), list(members), list(members.values())])
    db.execute(
        "INSERT INTO tree_snapshots VALUES (?, ?, ?, ?)",
        (lesson, view, facts.count(db, "tick"), zlib.compress(text.encode())),
    )
    db.execute(
        """DELETE FROM tree_snapshots WHERE lesson_id IN (SELECT lesson_id FROM tree_snapshots
           WHERE view_id = ? ORDER BY lesson_id DESC LIMIT -1 OFFSET ?)""",
        (view, MAX_SNAPSHOTS),
    )


def mark_retracted(db: Database, lesson: int) -> None:
    """Make the snapshot of a lesson that has just been retracted due to be restored, if it has one.

    It also replaces the snapshots of later lessons, which show the retracted lesson's groups.
    """
    tick = facts.count(db, "tick")
    db.execute("UPDATE tree_snapshots SET tick = ? WHERE lesson_id = ?", (tick, lesson))
    db.execute(
        """UPDATE tree_snapshots AS later SET tree = retracted.tree FROM tree_snapshots AS retracted
           WHERE retracted.lesson_id = ?1 AND later.lesson_id > ?1
           AND later.view_id = retracted.view_id""",
        (lesson,),
    )


def reshaped_since(db: Database, view: int, tick: int) -> bool:
    """Return whether a lesson that reshapes a view was given or retracted after a tick."""
    sql = "SELECT 1 FROM tree_snapshots WHERE view_id = ? AND tick > ?"
    return bool(db.value(sql, (view, tick)))


def to_restore(db: Database, view: int, tick: int) -> Snapshot | None:
    """Return the snapshot of the oldest lesson that was retracted after a tick, or None."""
    tree = db.value(
        """SELECT tree FROM tree_snapshots JOIN lessons ON id = lesson_id
           WHERE lessons.view_id = ? AND tick > ? AND retracted_at NOTNULL ORDER BY id""",
        (view, tick),
    )
    if tree is None:
        return None
    rows, tracks, members = json.loads(zlib.decompress(tree))
    return Snapshot([Group(*row) for row in rows], dict(zip(tracks, members, strict=True)))
