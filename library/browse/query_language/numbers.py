"""Parsing numbers and their ranges, as in `bpm:120..128` and `rating:>=4`."""

import math
import re
from dataclasses import replace

from ....storage.queries.conditions import NOTHING, Not, Term
from ...listening.stars import MAX_STARS
from .values import ParsedValue

_NUMBER = r"-?\d+(?:\.\d+)?"
RANGE = re.compile(rf"({_NUMBER})?(?:\.\.|(?<=\d)-)({_NUMBER})?|([<>]=?)?({_NUMBER})\.?")
# This turns `<` and `>` into the inclusive bounds that a search takes.
_EPSILON = 1e-9


def parse_range(field: str, text: str) -> ParsedValue:
    """Parse a number, a range or a bound. The condition, if there is one, is a `Term`."""
    remedy = "give a number, a range such as 120..128, or a bound such as >3"
    if not (match := RANGE.fullmatch(text)):
        return ParsedValue(None, remedy)
    low, high, comparison, number = match.groups()
    if number is None:
        start, end = float(low or -math.inf), float(high or math.inf)
        if 0 <= 2 * end < start:  # "120..12" is probably "120..128", half typed
            remedy = "write both ends in full, the lower one first"
            return ParsedValue(Term(field, low=start), remedy)
        start, end = sorted((start, end))
        half_typed = not (low or high) or text.endswith("-")
    else:
        value = float(number)
        start, end = {
            None: (value, value),
            "<": (-math.inf, value - _EPSILON),
            "<=": (-math.inf, value),
            ">": (value + _EPSILON, math.inf),
            ">=": (value, math.inf),
        }[comparison]
        half_typed = text.endswith(".")
    return ParsedValue(Term(field, low=start, high=end), remedy if half_typed else None)


def parse_tempo(text: str) -> ParsedValue:
    """Parse a range of tempos. A whole number stands for every tempo that is shown as it."""
    parsed = parse_range("bpm", text)
    if not isinstance(term := parsed.condition, Term):
        return parsed
    low, high = -_highest_shown_as(-term.low), _highest_shown_as(term.high)
    return replace(parsed, condition=replace(term, low=low, high=high))


def _highest_shown_as(bound: float) -> float:
    """Return the highest number that rounds to at most a whole `bound`. Any other bound stays."""
    if math.isinf(bound) or abs(bound - round(bound)) > 2 * _EPSILON:
        return bound
    whole = math.floor(bound)
    return whole + 0.5 - _EPSILON * (whole % 2)  # a half is rounded to the even neighbour


def parse_minutes(text: str) -> ParsedValue:
    """Parse a range of lengths. A whole number alone, such as 4, means from 4:00 to 4:59."""
    if text.isdecimal():
        return ParsedValue(Term("minutes", low=float(text), high=float(text) + 1 - _EPSILON))
    return parse_range("minutes", text)


def parse_rating(text: str) -> ParsedValue:
    """Parse a range of stars. Only one that starts at exactly 0 holds the tracks without stars."""
    remedy = f"give 0 to {MAX_STARS} stars, a range such as 3..5, or a bound such as >=4"
    parsed = parse_range("rating", text)
    if not isinstance(term := parsed.condition, Term) or parsed.remedy:
        return ParsedValue(parsed.condition, remedy)
    if term.low > MAX_STARS + _EPSILON or term.high < 0:
        return ParsedValue(NOTHING, remedy)
    return ParsedValue(Not(Term("rating", low=term.high + _EPSILON))) if term.low == 0 else parsed
