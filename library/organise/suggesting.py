"""Where unfiled tracks belong, and which of them wait in an inbox."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from ...engine.catalog import filing_units
from ...engine.options import SOURCES
from ...engine.paths import ancestors
from ...storage.derived import suggestions as stored
from ...storage.queries import album_tracks
from ...storage.scanned import folders
from ..exchange.attribution import credit_lines
from ..library import Library

MOST = 3  # folders that are suggested for one album, as for one track
# Finding the albums among so many tracks takes 0.15 s, which is too long for a counter on screen.
HUGE_INBOX = 20_000


@dataclass(frozen=True, slots=True)
class Suggestion:
    folder: str  # absolute
    name: str  # relative to the root
    confidence: float
    reason: str


@dataclass(frozen=True, slots=True)
class Waiting:
    """An album or a single track, and the folder that is suggested first for it."""

    tracks: list[int]
    folder: str
    confidence: float
    placed: bool  # the user has put all of it there, without moving its files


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


def together(library: Library, tracks: Iterable[int]) -> list[Suggestion]:
    """Return the folders for tracks that are filed as one, such as a compilation, best first.

    A folder's confidence is its mean over the tracks that have suggestions.
    """
    of_track = suggestions(library, tracks)
    by_folder = defaultdict(list)
    for suggestion in chain.from_iterable(of_track.values()):
        by_folder[suggestion.name].append(suggestion)
    combined = [
        replace(
            max(votes, key=lambda vote: vote.confidence),
            confidence=sum(vote.confidence for vote in votes) / len(of_track),
        )
        for votes in by_folder.values()
    ]
    return sorted(combined, key=lambda suggestion: -suggestion.confidence)[:MOST]


def _waiting(library: Library) -> list[Waiting]:
    """Return what lies in an inbox and has a suggestion for any of its tracks, surest first."""
    db, found = library.db, []
    with db.reading():
        if not (first := stored.first_in_inboxes(db)):
            return []
        tracks = album_tracks.in_inboxes(db)
        above = {
            path for folder in {track.folder for track in tracks} for path in ancestors(folder)
        }
        for unit in filing_units(tracks, folders.by_paths(db, above)):
            ids = [track.id for track in sorted(unit.tracks, key=lambda t: (t.folder, t.name))]
            votes = {first[track] for track in ids if track in first}
            if len(votes) == 1:
                found.append(Waiting(ids, *votes.pop()))
            elif votes:
                best, placed = together(library, ids)[0], all(v.placed for v in votes)
                found.append(Waiting(ids, best.name, best.confidence, placed))
    return sorted(found, key=lambda unit: (-unit.confidence, unit.tracks[0]))


def inbox(library: Library) -> list[list[int]]:
    """Return the tracks of each album or single that the user has not placed, surest first."""
    return [unit.tracks for unit in _waiting(library) if not unit.placed]


def inbox_size(library: Library) -> int:
    """Return how many tracks `inbox` lists. Of a huge inbox, only those with a suggestion count."""
    suggested = stored.count_in_inboxes(library.db)
    return suggested if suggested > HUGE_INBOX else sum(map(len, inbox(library)))


def inbox_by_destination(library: Library, least: float) -> dict[str, list[int]]:
    """Return the tracks of all that is at least so sure, by the folder suggested first."""
    tracks: dict[str, list[int]] = defaultdict(list)
    for unit in _waiting(library):
        if unit.confidence >= least:
            tracks[unit.folder] += unit.tracks
    return dict(tracks)
