"""Where unfiled tracks belong."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..engine.options import SOURCES
from ..storage import suggestions as stored
from .attribution import credit_lines
from .handle import Library


@dataclass(frozen=True, slots=True)
class Suggestion:
    folder: str  # absolute
    name: str  # relative to the root
    confidence: float
    reason: str


def _reason(evidence: str, like: str | None) -> str:
    if evidence == stored.PLACED:
        return "you placed it there"
    if evidence == stored.UNHEARD:
        return "nothing in your folders could be described, so this is no more than a guess"
    if evidence == "artist":
        return "the same artist is filed there" + (f", and it is like {like}" if like else "")
    basis = f"by its {evidence}" if evidence in SOURCES else f"in {evidence}"
    credit = "".join(f" ({line})" for line in credit_lines([evidence]))
    return f"like {like or 'the tracks there'}, mostly {basis}{credit}"


def suggestions(library: Library, tracks: Iterable[int]) -> dict[int, list[Suggestion]]:
    """Return up to three folders, best first, for each of these tracks that has any."""
    with library.db.reading():
        rows = stored.of(library.db, tracks)
        labels = {t.id: t.label for t in library.tracks({c.like for c, _ in rows if c.like})}
        root = library.root.rstrip("/")
    found = defaultdict(list)
    for own, path in rows:
        reason = _reason(own.evidence, labels.get(own.like or 0))
        found[own.track].append(Suggestion(f"{root}/{path}", path, own.confidence, reason))
    return dict(found)


def inbox(library: Library) -> list[list[int]]:
    """Return what waits to be filed, as single tracks and whole albums, surest first."""
    return stored.waiting(library.db)
