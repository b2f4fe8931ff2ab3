"""Turning a whole query into one condition, and collecting what is not understood in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....conventions.spelling import valid_unicode
from ....storage.errors import TunetreeError
from ....storage.queries.conditions import EVERYTHING, AllOf, AnyOf, Condition, Not
from ....storage.queries.search import is_ranked
from . import syntax
from .syntax import Bracket, Fault, Token
from .terms import FIELDS, parse_term


class Catalog:
    """What a query's meaning takes from a library. This base class serves to check the syntax."""

    def has_texts(self, texts: Sequence[str]) -> bool:
        """Say whether one track has all of these texts in its title, artist, album or path."""
        return True

    def find_group(self, name: str) -> Condition | None:
        """Return the condition for `group:name`, or None if there is no such group."""
        return EVERYTHING


@dataclass(frozen=True)
class ParsedQuery:
    """A query's condition, and the parts of it that were ignored or guessed at, from the left."""

    condition: Condition
    faults: Sequence[Fault]


def parse(query: str, catalog: Catalog | None = None) -> ParsedQuery:
    """Parse a query. A term that is only half typed may add nothing to the condition."""
    catalog = catalog or Catalog()
    whole, found = syntax.read(valid_unicode(query).replace("\0", " "), FIELDS, catalog.has_texts)

    def condition_of(item: Token | Bracket, field: str) -> Condition | None:
        if isinstance(item, Token):
            parsed = parse_term(item, field, catalog.find_group)
            if parsed.remedy:
                found.append(Fault(item, parsed.remedy, tolerable=parsed.tolerable))
            condition, negated = parsed.condition, item.negated
        else:
            field = (item.opening and item.opening.name.lower()) or field
            alternatives = [
                _joined(AllOf, [condition_of(part, field) for part in alternative])
                for alternative in item.alternatives
            ]
            condition = _joined(AnyOf, alternatives)
            negated = bool(item.opening and item.opening.negated)
        return Not(condition) if condition and negated else condition

    condition = condition_of(whole, "any") or EVERYTHING
    return ParsedQuery(condition, sorted(found, key=lambda fault: fault.token.start))


def _joined(kind: type[AllOf | AnyOf], conditions: list[Condition | None]) -> Condition | None:
    """Join conditions, leaving out the terms that have none."""
    parts = tuple(filter(None, conditions))
    return kind(parts) if len(parts) > 1 else next(iter(parts), None)


def ranks(query: str) -> bool:
    """Say whether some tracks match a query better than others, as they do with `sounds:`."""
    return is_ranked(parse(query).condition)


def named_fields(query: str) -> set[str]:
    """Return the fields that a query names, such as "bpm" for `bpm:120`."""
    return syntax.named_fields(query, FIELDS)


def faults(query: str) -> list[str]:
    """Return a message, with the remedy, for each term that `parse` ignores or guesses at."""
    return [fault.message for fault in parse(query).faults]


def require_exact(query: str) -> str:
    """Return the query unchanged if every term is understood, or else raise `TunetreeError`."""
    if messages := faults(query):
        raise TunetreeError(messages[0])
    return query
