"""Giving one term of a query its condition."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from ....conventions.moods import MOOD_QUADRANTS
from ....conventions.musical_keys import parse_key
from ....conventions.spelling import fold
from ....storage.queries.conditions import NOTHING, Condition, Term
from ....storage.queries.query_fields import STATES
from . import dates, formats, numbers, sounds
from .syntax import Token
from .values import ParsedValue

MOODS = tuple(MOOD_QUADRANTS)
# `style:` takes the start of a word, but these are words themselves and must not find longer ones.
_WHOLE_STYLE_WORDS = ("harp",)


def _one_of(choices: Iterable[str], condition: Callable[[str], Term], text: str) -> ParsedValue:
    """Parse one of a few words. The start of only one of them is taken for it, with a remedy."""
    remedy = f"use one of {', '.join(choices)}"
    match [choice for choice in choices if choice.startswith(text)]:
        case [choice]:
            return ParsedValue(
                condition(choice), None if choice == text else remedy, tolerable=True
            )
        case []:
            return ParsedValue(NOTHING, remedy)
    return ParsedValue(None, remedy)


# Each of these takes a field's folded value.
_PARSERS: dict[str, Callable[[str], ParsedValue]] = {
    **{
        field: partial(numbers.parse_range, field)
        for field in ("year", "valence", "arousal", "plays")
    },
    "bpm": numbers.parse_tempo,
    "minutes": numbers.parse_minutes,
    "rating": numbers.parse_rating,
    "added": partial(dates.parse_time, "added"),
    "played": partial(dates.parse_time, "played"),
    "format": formats.parse_format,
    "sounds": sounds.parse_sounds,
    "mood": partial(_one_of, MOODS, partial(Term, "mood")),
    "is": partial(_one_of, STATES, Term),
}
FIELDS = ("title", "artist", "album", "path", "genre", "style", "group", "key", *_PARSERS)

# This matches a field's name with another sign for its colon, as in `bpm>120` or `artist=abba`.
_NO_COLON = re.compile(rf"({'|'.join(FIELDS)})[=<>;]", re.IGNORECASE)
# A word that shares this fraction of its letters with a field's name is taken for a typo of it.
# `bmp` shares two of three with `bpm`.
_TYPO_SIMILARITY = 0.65

# This returns the condition for a group's name, or None if there is no such group.
FindGroup = Callable[[str], Condition | None]


def parse_term(token: Token, default_field: str, find_group: FindGroup) -> ParsedValue:
    """Parse a term, leaving its minus aside. One that names no field has `default_field`."""
    if token.name.lower() in FIELDS:
        parsed = _parse_value(token.name.lower(), token.value, find_group)
    else:
        text = f"{token.name}:{token.value}" if token.name else token.value
        parsed = _parse_value(default_field, text, find_group)
        if remedy := _typo_remedy(token):
            remedy += ", or put it in double quotes if it is text"
            parsed = ParsedValue(parsed.condition, remedy, tolerable=not token.negated)
    if token.lacks_closing_quote and not parsed.remedy:
        parsed = replace(parsed, remedy="close the quotation mark", tolerable=True)
    return parsed


def _typo_remedy(token: Token) -> str | None:
    """Return the remedy for a term that looks like a mistyped field, or None for plain text.

    A colon alone does not make a field: `Re:Stacks` is plain text.
    """
    bare = "" if token.quoted else token.value
    if not token.name:
        match = _NO_COLON.match(bare)
        return f"write `{match[1].lower()}:`" if match else None
    if similar := difflib.get_close_matches(token.name.lower(), FIELDS, 1, _TYPO_SIMILARITY):
        return f"write `{similar[0]}:`"
    # Taken as text, a negated unknown field would match every track, and a range would match none.
    if token.negated or numbers.RANGE.fullmatch(bare):
        return "use a field from `tunetree tracks --help`"
    return None


def _parse_value(field: str, value: str, find_group: FindGroup) -> ParsedValue:
    if not (text := fold(value)):
        return ParsedValue(None, "give it a value, with no space after a colon")
    if field == "group":
        remedy = "name a group from `tunetree tree`, or a saved search"
        return ParsedValue(group) if (group := find_group(text)) else ParsedValue(NOTHING, remedy)
    if field == "style" and text in _WHOLE_STYLE_WORDS:
        return ParsedValue(Term(field, f"{text} "))
    if field == "key":
        remedy = "give a key such as 8A or F#m"
        return (
            ParsedValue(Term(field, key))
            if (key := parse_key(value))
            else ParsedValue(None, remedy)
        )
    return _PARSERS[field](text) if field in _PARSERS else ParsedValue(Term(field, text))
