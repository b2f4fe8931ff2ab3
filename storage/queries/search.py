"""Finding and ordering tracks."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...conventions.musical_keys import CAMELOT_ORDER
from ..database import IN_LIST, Database, listed

_PLAYS = "FROM plays WHERE plays.track_id = listings.track_id"
_TRACKS = "track_id IN (SELECT tracks.id FROM tracks JOIN folders ON folders.id = folder_id WHERE "

# Each ? stands for the term's text.
TEXT_FIELDS = {
    "any": "instr(path, ?) OR instr(title, ?) OR instr(artist, ?) OR instr(album, ?)",
    "title": "instr(title, ?)",
    "artist": "instr(artist, ?)",
    "album": "instr(album, ?)",
    "path": "instr(path, ?)",
    "genre": "instr(genres, ?)",
    "style": "instr(' ' || words, ' ' || ?)",
    "mood": "instr(mood, ?) = 1",
    "key": "key = ?",
}
NUMBER_FIELDS = {
    "bpm": "round(bpm)",
    "year": "year",
    "valence": "valence",
    "arousal": "arousal",
    "minutes": "duration / 60",
    "plays": f"(SELECT count(*) {_PLAYS})",
}
FLAGS = {
    "unfiled": f"{_TRACKS} taste_id IS NULL AND missing_at IS NULL)",
    "filed": f"{_TRACKS} taste_id IS NOT NULL AND missing_at IS NULL)",
    "inbox": f"{_TRACKS} role = 'inbox' AND missing_at IS NULL)",
    "unconfirmed": f"{_TRACKS} guessed)",
    **{s: f"{_TRACKS} state = '{s}')" for s in ("pending", "analysed", "failed", "missing")},
    "nothing": "false",
    "unplayed": f"NOT EXISTS (SELECT 1 {_PLAYS})",
}

Order = Literal["artist", "title", "album", "year", "duration", "bpm", "key", "mood", "plays"]
_ORDERS: dict[Order, str] = {
    "artist": "sort_key",
    "title": "title",
    "album": "nullif(album, '')",
    "year": "year",
    "duration": "duration",
    "bpm": "bpm",
    # Round the Camelot wheel, where neighbours mix well.
    "key": f"nullif(instr(',{','.join(CAMELOT_ORDER)}', ',' || key), 0)",
    "mood": "mood",
    "plays": NUMBER_FIELDS["plays"],
}


@dataclass(frozen=True, slots=True)
class Term:
    """One condition: a field that holds folded text, a field within a range, or a flag."""

    field: str
    text: str = ""
    low: float = float("-inf")
    high: float = float("inf")
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Within:
    """The tracks that lie directly in some groups of a view."""

    view: int
    groups: Sequence[int]


def _condition(term: Term) -> tuple[str, list[object]]:
    parameters: list[object] = []
    if term.field in FLAGS:
        sql = FLAGS[term.field]
    elif term.field in NUMBER_FIELDS:
        sql, parameters = f"{NUMBER_FIELDS[term.field]} BETWEEN ? AND ?", [term.low, term.high]
    else:
        sql = TEXT_FIELDS[term.field]
        parameters = [term.text] * sql.count("?")
    return f"({sql}) IS NOT TRUE" if term.negated else f"({sql})", parameters


def matching(
    db: Database,
    terms: Sequence[Term] = (),
    *,
    within: Within | None = None,
    order: Order = "artist",
    descending: bool = False,
) -> list[int]:
    """Return the ids of the tracks that meet every term."""
    conditions = [_condition(term) for term in terms]
    if within:
        members = f"SELECT track_id FROM members WHERE view_id = ? AND group_id {IN_LIST}"
        conditions.append((f"track_id IN ({members})", [within.view, listed(within.groups)]))
    where = " AND ".join(sql for sql, _ in conditions) or "true"
    ordering = f"{_ORDERS[order]} {'DESC' if descending else 'ASC'}"
    if order != "artist":
        ordering += " NULLS LAST, sort_key"
    # One JSON value crosses into Python several times faster than 100,000 rows.
    ids: list[int] = json.loads(
        db.value(
            f"""SELECT json_group_array(track_id)
                FROM (SELECT track_id FROM listings WHERE {where} ORDER BY {ordering})""",
            [parameter for _, parameters in conditions for parameter in parameters],
        )
    )
    return ids
