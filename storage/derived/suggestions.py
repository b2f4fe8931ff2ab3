"""Where unfiled tracks probably belong."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..database import IN_LIST, Database, listed
from .views import LEARNED

PLACED = "placed"  # the evidence for a suggestion that the user made themselves
UNHEARD = "unheard"  # and for one where no taste folder holds a described track
_FIRST_IN_INBOXES = f"""
    FROM folders CROSS JOIN tracks ON tracks.folder_id = folders.id
    JOIN suggestions ON track_id = tracks.id AND rank = 0
    JOIN groups ON view_id = {LEARNED} AND groups.id = group_id
    WHERE role = 'inbox' AND groups.path NOTNULL"""


@dataclass(frozen=True, slots=True)
class Candidate:
    track: int
    rank: int
    group: int
    confidence: float
    like: int | None  # the most similar track there
    evidence: str  # the facet or source that counted most


class First(NamedTuple):
    """The folder that is suggested first for a track."""

    folder: str
    confidence: float
    placed: bool  # the user put the track there, without moving its file


def replace(db: Database, tracks: Iterable[int] | None, candidates: Iterable[Candidate]) -> None:
    """Replace the candidates of some tracks, or of all."""
    if tracks is None:
        db.execute("DELETE FROM suggestions")
    else:
        db.execute(f"DELETE FROM suggestions WHERE track_id {IN_LIST}", (listed(tracks),))
    db.executemany(
        "REPLACE INTO suggestions SELECT id, ?2, ?3, ?4, ?5, ?6 FROM tracks WHERE id = ?1",
        ((c.track, c.rank, c.group, c.confidence, c.like, c.evidence) for c in candidates),
    )


def leading_to(db: Database, groups: Iterable[int]) -> list[int]:
    sql = f"SELECT DISTINCT track_id FROM suggestions WHERE group_id {IN_LIST}"
    return db.column(sql, (listed(groups),))


def of(db: Database, tracks: Iterable[int]) -> list[tuple[Candidate, str]]:
    """Return the candidates of these tracks, best first, each with its folder."""
    rows = db.execute(
        f"""SELECT track_id, rank, group_id, confidence, like_id, evidence, path
            FROM suggestions JOIN groups ON view_id = {LEARNED} AND id = group_id
            WHERE track_id {IN_LIST} AND path IS NOT NULL ORDER BY track_id, rank""",
        (listed(tracks),),
    )
    return [(Candidate(*row[:6]), os.fsdecode(row[6])) for row in rows]


def first_in_inboxes(db: Database) -> dict[int, First]:
    """Return the best candidate of each track in an inbox that has one."""
    sql = f"SELECT track_id, groups.path, confidence, evidence = ? {_FIRST_IN_INBOXES}"
    return {row[0]: First(os.fsdecode(row[1]), *row[2:]) for row in db.execute(sql, (PLACED,))}


def count_in_inboxes(db: Database) -> int:
    """Return how many tracks in inboxes have a suggestion that the user did not make."""
    return int(db.value(f"SELECT count(*) {_FIRST_IN_INBOXES} AND evidence != ?", (PLACED,)))
