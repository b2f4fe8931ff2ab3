"""The query language of the browser and the command line.

A search makes the best of any text, since it runs while the text is being typed. Whatever changes
or writes something calls `require_exact` first, because a term that is passed over widens a query.
"""

import difflib
import re
from dataclasses import dataclass, replace

from ...conventions.musical_keys import parse_key
from ...conventions.spelling import fold, valid_unicode
from ...engine.groups import QUADRANTS
from ...storage.errors import TunetreeError
from ...storage.queries.search import FLAGS, NUMBER_FIELDS, TEXT_FIELDS, Term

# Terms beyond these are passed over, since SQLite limits the depth of a condition.
MAX_TERMS = 100
FIELDS = (*(field for field in TEXT_FIELDS if field != "any"), *NUMBER_FIELDS, "is")
MOODS = tuple(QUADRANTS)

_TOKEN = re.compile(r'(-(?=\S))?(?:([A-Za-z]+):)?(?:"([^"]*)("?)|(\S*))')
_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})?(?:\.\.|(?<=\d)-)({_NUMBER})?|([<>]=?)?({_NUMBER})\.?")
# A field's name with another sign in place of its colon, as in `bpm>120` or `artist=abba`.
_NO_COLON = re.compile(rf"({'|'.join(FIELDS)})[=<>;]", re.IGNORECASE)
# The share of letters that a slip has in common with a field's name; `bmp` has two of three.
_SLIP_LIKENESS = 0.65
_INFINITY = float("inf")
_HAIR = 1e-9
_NOTHING = Term("nothing")
_STATES = tuple(flag for flag in FLAGS if flag != _NOTHING.field)


@dataclass(frozen=True)
class _Reading:
    """The condition that a search takes from one term, and what to do if that is only a guess."""

    term: Term | None
    remedy: str | None = None


def parse(query: str) -> list[Term]:
    """Return the conditions that a query sets. One that is only half typed may set none."""
    terms = (_read(token).term for token in _tokens(query))
    return [term for term in terms if term][:MAX_TERMS]


def faults(query: str) -> list[str]:
    """Return a line for each term that `parse` passes over or guesses at, with the remedy."""
    tokens = _tokens(query)
    found = [
        f"`{token[0]}` is not understood; {remedy}"
        for token in tokens
        if (remedy := _read(token).remedy)
    ]
    if len(tokens) > MAX_TERMS:
        found.append(f"`{tokens[MAX_TERMS][0]}` is past the limit of {MAX_TERMS} terms; use fewer")
    return found


def require_exact(query: str) -> str:
    """Return a query in which every term means what it says, and refuse any other."""
    if found := faults(query):
        raise TunetreeError(found[0])
    return query


def _tokens(query: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(valid_unicode(query).replace("\0", " ")) if token[0]]


def _read(token: re.Match[str]) -> _Reading:
    minus, name, quoted, closing_quote, bare = token.groups("")
    if name.lower() in FIELDS:
        reading = _read_value(name.lower(), quoted or bare)
    else:
        reading = _read_value("any", f"{name}:{quoted or bare}" if name else quoted or bare)
        if slip := _slip(name, bare, negated=bool(minus)):
            reading = replace(reading, remedy=f"{slip}, or put it in double quotes if it is text")
    if quoted and not closing_quote:
        reading = replace(reading, remedy="close the quotation mark")
    return replace(reading, term=reading.term and replace(reading.term, negated=bool(minus)))


def _slip(name: str, bare: str, *, negated: bool) -> str | None:
    """Return the remedy for a word that seems meant as a field. `Re:Stacks` is only a word."""
    if not name:
        match = _NO_COLON.match(bare)
        return f"write `{match[1].lower()}:`" if match else None
    if close := difflib.get_close_matches(name.lower(), FIELDS, 1, _SLIP_LIKENESS):
        return f"write `{close[0]}:`"
    # The opposite of a word that no track has is every track.
    if negated or _RANGE.fullmatch(bare):
        return "use a field from `tunetree tracks --help`"
    return None


def _read_value(field: str, value: str) -> _Reading:
    if not (text := fold(value)):
        return _Reading(None, "give it a value, with no space after a colon")
    if field == "is":
        flags = [flag for flag in _STATES if flag.startswith(text)]
        term = _NOTHING if not flags else Term(flags[0]) if len(flags) == 1 else None
        return _one_of(_STATES, text, term)
    if field == "mood":
        known = any(mood.startswith(text) for mood in MOODS)
        return _one_of(MOODS, text, Term(field, text) if known else _NOTHING)
    if field == "key":
        key = parse_key(value)
        return _Reading(Term(field, key)) if key else _Reading(None, "give a key such as 8A or F#m")
    if field in NUMBER_FIELDS:
        return _read_range(field, text)
    return _Reading(Term(field, text))


def _one_of(choices: tuple[str, ...], text: str, term: Term | None) -> _Reading:
    return _Reading(term, None if text in choices else f"use one of {', '.join(choices)}")


def _read_range(field: str, text: str) -> _Reading:
    remedy = "give a number, a range such as 120..128, or a bound such as >3"
    if not (match := _RANGE.fullmatch(text)):
        return _Reading(None, remedy)
    low, high, comparison, number = match.groups()
    if number is None:
        start, end = float(low or -_INFINITY), float(high or _INFINITY)
        if 0 <= 2 * end < start:  # "120..12" is on its way to "120..128"
            return _Reading(Term(field, low=start), "write both ends in full, the lower one first")
        start, end = sorted((start, end))
        half_typed = not (low or high) or text.endswith("-")
    else:
        value = float(number)
        start, end = {
            None: (value, value),
            "<": (-_INFINITY, value - _HAIR),
            "<=": (-_INFINITY, value),
            ">": (value + _HAIR, _INFINITY),
            ">=": (value, _INFINITY),
        }[comparison]
        half_typed = text.endswith(".")
    return _Reading(Term(field, low=start, high=end), remedy if half_typed else None)
