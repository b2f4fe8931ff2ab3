"""The query language of the browser and the command line. No text is an error."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..audio.keys import parse_key
from ..engine.moods import QUADRANTS
from ..storage.search import FLAGS, NUMBER_FIELDS, TEXT_FIELDS, Term
from ..storage.spelling import fold, legible

# Terms beyond these are passed over, since SQLite limits the depth of a condition.
MAX_TERMS = 100
FIELDS = (*(field for field in TEXT_FIELDS if field != "any"), *NUMBER_FIELDS, "is")
MOODS = tuple(QUADRANTS)

_TOKEN = re.compile(r'(-(?=\S))?(?:([A-Za-z]+):)?(?:"([^"]*)"?|(\S*))')
_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})?(?:\.\.|(?<=\d)-)({_NUMBER})?|([<>]=?)?({_NUMBER})\.?")
_INFINITY = float("inf")
_HAIR = 1e-9
_NOTHING = Term("nothing")


def parse(query: str) -> list[Term]:
    """Return the conditions that a query sets. One that is only half typed sets none."""
    return [term for _, term in _terms(query) if term][:MAX_TERMS]


def unclear(query: str) -> list[str]:
    """Return the parts of a query that set no condition, or one that nothing can meet."""
    return [text for text, term in _terms(query) if text and (not term or term.field == "nothing")]


def _terms(query: str) -> Iterator[tuple[str, Term | None]]:
    for token in _TOKEN.finditer(legible(query).replace("\0", " ")):
        minus, name, quoted, bare = token.groups("")
        field, value = name.lower(), quoted or bare
        if field not in FIELDS:
            field, value = "any", f"{name}:{value}" if name else value
        term = _term(field, value)
        yield token[0], term and replace(term, negated=bool(minus))


def _term(field: str, value: str) -> Term | None:
    if not (text := fold(value)):
        return None
    if field == "is":
        flags = [flag for flag in FLAGS if flag.startswith(text)]
        return _NOTHING if not flags else Term(flags[0]) if len(flags) == 1 else None
    if field == "mood" and not any(mood.startswith(text) for mood in MOODS):
        return _NOTHING
    if field == "key":
        key = parse_key(value)
        return Term(field, key) if key else None
    if field in NUMBER_FIELDS:
        span = _span(text)
        return Term(field, low=span[0], high=span[1]) if span else None
    return Term(field, text)


def _span(text: str) -> tuple[float, float] | None:
    if not (match := _RANGE.fullmatch(text)):
        return None
    low, high, comparison, number = match.groups()
    if number is None:
        start, end = float(low or -_INFINITY), float(high or _INFINITY)
        if end < start and 2 * end < start:
            return start, _INFINITY  # "120..12" is on its way to "120..128"
        return min(start, end), max(start, end)
    value = float(number)
    return {
        None: (value, value),
        "<": (-_INFINITY, value - _HAIR),
        "<=": (-_INFINITY, value),
        ">": (value + _HAIR, _INFINITY),
        ">=": (value, _INFINITY),
    }[comparison]
