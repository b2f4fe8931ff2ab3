"""The query language of the browser and the command line.

`parse` never fails, because the browser searches while a query is still being typed. It ignores or
guesses at terms that it does not understand. An ignored term makes a query match more tracks, so
anything that changes or writes something calls `require_exact` first.
"""

import difflib
import re
from dataclasses import dataclass, replace

from ...conventions.musical_keys import parse_key
from ...conventions.spelling import fold, valid_unicode
from ...engine.groups import MOOD_QUADRANTS
from ...storage.errors import TunetreeError
from ...storage.queries.query_fields import FLAGS, NUMBER_FIELDS, TEXT_FIELDS
from ...storage.queries.search import Term

# Terms beyond this number are ignored, since SQLite limits the depth of a condition.
MAX_TERMS = 100
FIELDS = (*(field for field in TEXT_FIELDS if field != "any"), *NUMBER_FIELDS, "is")
MOODS = tuple(MOOD_QUADRANTS)

# The groups are a leading minus, a field's name, a quoted value, its closing quote and a bare
# value.
_TOKEN = re.compile(r'(-(?=\S))?(?:([A-Za-z]+):)?(?:"([^"]*)("?)|(\S*))')
_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})?(?:\.\.|(?<=\d)-)({_NUMBER})?|([<>]=?)?({_NUMBER})\.?")
# This matches a field's name with another sign for its colon, as in `bpm>120` or `artist=abba`.
_NO_COLON = re.compile(rf"({'|'.join(FIELDS)})[=<>;]", re.IGNORECASE)
# A word that shares this fraction of its letters with a field's name is taken for a typo of it.
# `bmp` shares two of three with `bpm`.
_TYPO_SIMILARITY = 0.65
_INFINITY = float("inf")
# This turns `<` and `>` into the inclusive bounds that a search takes.
_EPSILON = 1e-9
# No track meets this condition.
_NOTHING = Term("nothing")
_STATES = tuple(flag for flag in FLAGS if flag != _NOTHING.field)


@dataclass(frozen=True)
class _ParsedTerm:
    """One parsed term: its condition, if any, and a remedy if it was not fully understood."""

    term: Term | None
    remedy: str | None = None


def parse(query: str) -> list[Term]:
    """Return the conditions of a query. A term that is only half typed may give none."""
    terms = (_parse_term(token).term for token in _tokens(query))
    return [term for term in terms if term][:MAX_TERMS]


def faults(query: str) -> list[str]:
    """Return a message, with the remedy, for each term that `parse` ignores or guesses at."""
    tokens = _tokens(query)
    messages = [
        f"`{token[0]}` is not understood; {remedy}"
        for token in tokens
        if (remedy := _parse_term(token).remedy)
    ]
    if len(tokens) > MAX_TERMS:
        messages.append(
            f"`{tokens[MAX_TERMS][0]}` is past the limit of {MAX_TERMS} terms; use fewer"
        )
    return messages


def require_exact(query: str) -> str:
    """Return the query unchanged if every term is understood, or else raise `TunetreeError`."""
    if messages := faults(query):
        raise TunetreeError(messages[0])
    return query


def _tokens(query: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(valid_unicode(query).replace("\0", " ")) if token[0]]


def _parse_term(token: re.Match[str]) -> _ParsedTerm:
    minus, name, quoted, closing_quote, bare = token.groups("")
    if name.lower() in FIELDS:
        parsed = _parse_value(name.lower(), quoted or bare)
    else:
        parsed = _parse_value("any", f"{name}:{quoted or bare}" if name else quoted or bare)
        if remedy := _typo_remedy(name, bare, negated=bool(minus)):
            parsed = replace(parsed, remedy=f"{remedy}, or put it in double quotes if it is text")
    if quoted and not closing_quote:
        parsed = replace(parsed, remedy="close the quotation mark")
    return replace(parsed, term=parsed.term and replace(parsed.term, negated=bool(minus)))


def _typo_remedy(name: str, bare: str, *, negated: bool) -> str | None:
    """Return the remedy for a term that looks like a mistyped field, or None for plain text.

    A colon alone does not make a field: `Re:Stacks` is plain text.
    """
    if not name:
        match = _NO_COLON.match(bare)
        return f"write `{match[1].lower()}:`" if match else None
    if similar_fields := difflib.get_close_matches(name.lower(), FIELDS, 1, _TYPO_SIMILARITY):
        return f"write `{similar_fields[0]}:`"
    # Taken as text, a negated unknown field would match every track, and a range would match none.
    if negated or _RANGE.fullmatch(bare):
        return "use a field from `tunetree tracks --help`"
    return None


def _parse_value(field: str, value: str) -> _ParsedTerm:
    if not (text := fold(value)):
        return _ParsedTerm(None, "give it a value, with no space after a colon")
    if field == "is":
        flags = [flag for flag in _STATES if flag.startswith(text)]
        term = _NOTHING if not flags else Term(flags[0]) if len(flags) == 1 else None
        return _one_of(_STATES, text, term)
    if field == "mood":
        known = any(mood.startswith(text) for mood in MOODS)
        return _one_of(MOODS, text, Term(field, text) if known else _NOTHING)
    if field == "key":
        key = parse_key(value)
        return (
            _ParsedTerm(Term(field, key))
            if key
            else _ParsedTerm(None, "give a key such as 8A or F#m")
        )
    if field in NUMBER_FIELDS:
        return _parse_range(field, text)
    return _ParsedTerm(Term(field, text))


def _one_of(choices: tuple[str, ...], text: str, term: Term | None) -> _ParsedTerm:
    """Return `term`, with a remedy unless `text` is exactly one of the choices."""
    return _ParsedTerm(term, None if text in choices else f"use one of {', '.join(choices)}")


def _parse_range(field: str, text: str) -> _ParsedTerm:
    remedy = "give a number, a range such as 120..128, or a bound such as >3"
    if not (match := _RANGE.fullmatch(text)):
        return _ParsedTerm(None, remedy)
    low, high, comparison, number = match.groups()
    if number is None:
        start, end = float(low or -_INFINITY), float(high or _INFINITY)
        if 0 <= 2 * end < start:  # "120..12" is probably "120..128", half typed
            return _ParsedTerm(
                Term(field, low=start), "write both ends in full, the lower one first"
            )
        start, end = sorted((start, end))
        half_typed = not (low or high) or text.endswith("-")
    else:
        value = float(number)
        start, end = {
            None: (value, value),
            "<": (-_INFINITY, value - _EPSILON),
            "<=": (-_INFINITY, value),
            ">": (value + _EPSILON, _INFINITY),
            ">=": (value, _INFINITY),
        }[comparison]
        half_typed = text.endswith(".")
    return _ParsedTerm(Term(field, low=start, high=end), remedy if half_typed else None)
