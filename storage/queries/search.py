"""Finding the tracks that meet the terms of a query, in a chosen order."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...conventions.musical_keys import CAMELOT_ORDER
from ..database import IN_LIST, Database, to_json_list
from .query_fields import FLAGS, NUMBER_FIELDS, TEXT_FIELDS

Order = Literal["artist", "title", "album", "year", "duration", "bpm", "key", "mood", "plays"]
_ORDERS: dict[Order, str] = {
    "artist": "sort_key",
    "title": "title",
    "album": "nullif(album, '')",
    "year": "year",
    "duration": "duration",
    "bpm": "bpm",
    # Keys are sorted around the Camelot wheel, so that neighbouring keys mix well.
    "key": f"nullif(instr(',{','.join(CAMELOT_ORDER)}', ',' || key), 0)",
    "mood": "mood",
    "plays": NUMBER_FIELDS["plays"],
}


@dataclass(frozen=True, slots=True)
class Term:
    """One condition of a search: a text to find, a range of numbers or a flag."""

    field: str  # a key of `TEXT_FIELDS`, `NUMBER_FIELDS` or `FLAGS`
    text: str = ""  # for a text field: what to look for, without case or accents
    low: float = float("-inf")  # for a number field: the range, with both ends included
    high: float = float("inf")
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Within:
    """A restriction of a search to the tracks that lie directly in some groups of a view."""

    view: int
    groups: Sequence[int]


def _condition(term: Term) -> tuple[str, list[object]]:
    """Return a term's SQL and parameters. A negated term matches where the field is NULL."""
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
    """Return the ids of the tracks that meet every term, sorted by `order`."""
    conditions = [_condition(term) for term in terms]
    if within:
        members = f"SELECT track_id FROM members WHERE view_id = ? AND group_id {IN_LIST}"
        conditions.append((f"track_id IN ({members})", [within.view, to_json_list(within.groups)]))
    where = " AND ".join(sql for sql, _ in conditions) or "true"
    ordering = f"{_ORDERS[order]} {'DESC' if descending else 'ASC'}"
    if order != "artist":
        ordering += " NULLS LAST, sort_key"
    # Fetching one JSON list is several times faster than fetching 100,000 rows.
    ids: list[int] = json.loads(
        db.value(
            f"""SELECT json_group_array(track_id)
                FROM (SELECT track_id FROM listings WHERE {where} ORDER BY {ordering})""",
            [parameter for _, parameters in conditions for parameter in parameters],
        )
    )
    return ids
