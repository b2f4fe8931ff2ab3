"""The query language of the browser and the command line. No text is an error."""

import re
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
    terms = []
    for minus, name, quoted, bare in _TOKEN.findall(legible(query).replace("\0", " ")):
        field, value = name.lower(), quoted or bare
        if field not in FIELDS:
            field, value = "any", f"{name}:{value}" if name else value
        if term := _term(field, value):
            terms.append(replace(term, negated=bool(minus)))
    return terms[:MAX_TERMS]


def _term(field: str, value: str) -> Term | None:
    if not (text := fold(value)):
        return None
    if field == "is":
        flags = [flag for flag in FLAGS if flag.startswith(text)]
        return _NOTHING if not flags else Term(flags[0]) if len(flags) == 1 else None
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
        return start, end if end >= start else _INFINITY  # "120..1" is on its way to "120..128"
    value = float(number)
    return {
        None: (value, value),
        "<": (-_INFINITY, value - _HAIR),
        "<=": (-_INFINITY, value),
        ">": (value + _HAIR, _INFINITY),
        ">=": (value, _INFINITY),
    }[comparison]
