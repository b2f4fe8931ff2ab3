"""The folders that are suggested for unfiled tracks, and the albums and singles in the inboxes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from ...engine.catalog import filing_units
from ...engine.options import EVIDENCE_SOURCES
from ...engine.paths import ancestors
from ...storage.derived import suggestions as stored
from ...storage.queries import album_tracks
from ...storage.scanned import folders
from ..exchange.attribution import credit_lines
from ..library import Library

# An album gets as many suggested folders as the learner stores for one track.
MAX_SUGGESTIONS = 3
# Grouping this many tracks into albums takes 0.15 s, which is too long for a counter on screen.
HUGE_INBOX = 20_000


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A folder that is suggested for a track, with a confidence from 0 to 1 and the reason."""

    folder: str  # absolute
    name: str  # relative to the root
    confidence: float
    reason: str


@dataclass(frozen=True, slots=True)
class _InboxItem:
    """An album or a single track in an inbox, and the folder that is suggested first for it."""

    tracks: list[int]
    folder: str
    confidence: float
    placed: bool  # the user has put all of it there, without moving its files


def _reason(evidence: str, like: str | None) -> str:
    """Word a suggestion's stored evidence. `like` is the label of the most similar filed track."""
    if evidence == stored.PLACED:
        return "you put it, or its group, there"
    if evidence == stored.NO_EXAMPLES:
        return "nothing in your folders could be described, so this is no more than a guess"
    if evidence == "artist":
        return "the same artist is filed there" + (f", and it is like {like}" if like else "")
    basis = f"by its {evidence}" if evidence in EVIDENCE_SOURCES else f"in {evidence}"
    credit = "".join(f" ({line})" for line in credit_lines([evidence]))
    return f"like {like or 'the tracks there'}, mostly {basis}{credit}"


def suggestions(library: Library, tracks: Iterable[int]) -> dict[int, list[Suggestion]]:
    """Return up to three folders, best first, for each of these tracks that has any."""
    with library.db.reading():
        rows = stored.of_tracks(library.db, tracks)
        labels = {t.id: t.label for t in library.tracks({c.like for c, _ in rows if c.like})}
        root = library.root.rstrip("/")
    by_track = defaultdict(list)
    for candidate, path in rows:
        reason = _reason(candidate.evidence, labels.get(candidate.like or 0))
        by_track[candidate.track].append(
            Suggestion(f"{root}/{path}", path, candidate.confidence, reason)
        )
    return dict(by_track)


def combined_suggestions(library: Library, tracks: Iterable[int]) -> list[Suggestion]:
    """Return the folders for tracks that are filed as one, such as a compilation, best first.

    A folder's confidence is its mean over the tracks that have suggestions.
    """
    of_track = suggestions(library, tracks)
    by_folder = defaultdict(list)
    for suggestion in chain.from_iterable(of_track.values()):
        by_folder[suggestion.name].append(suggestion)
    combined = [
        replace(
            max(of_folder, key=lambda suggestion: suggestion.confidence),
            confidence=sum(suggestion.confidence for suggestion in of_folder) / len(of_track),
        )
        for of_folder in by_folder.values()
    ]
    return sorted(combined, key=lambda suggestion: -suggestion.confidence)[:MAX_SUGGESTIONS]


def _inbox_items(library: Library) -> list[_InboxItem]:
    """Return the albums and singles in the inboxes that have a suggestion, most confident first."""
    db, items = library.db, []
    with db.reading():
        if not (first_choice := stored.first_in_inboxes(db)):
            return []
        tracks = album_tracks.in_inboxes(db)
        above = {
            path for folder in {track.folder for track in tracks} for path in ancestors(folder)
        }
        for unit in filing_units(tracks, folders.by_paths(db, above)):
            ids = [track.id for track in sorted(unit.tracks, key=lambda t: (t.folder, t.name))]
            choices = {first_choice[track] for track in ids if track in first_choice}
            if len(choices) == 1:
                items.append(_InboxItem(ids, *choices.pop()))
            elif choices:
                best, placed = (
                    combined_suggestions(library, ids)[0],
                    all(choice.placed for choice in choices),
                )
                items.append(_InboxItem(ids, best.name, best.confidence, placed))
    return sorted(items, key=lambda unit: (-unit.confidence, unit.tracks[0]))


def inbox(library: Library) -> list[list[int]]:
    """Return the track ids of each album or single in the inboxes, most confident first.

    Those that have no suggestion, or that the user has placed, are left out.
    """
    return [unit.tracks for unit in _inbox_items(library) if not unit.placed]


def inbox_size(library: Library) -> int:
    """Return how many tracks `inbox` lists.

    Above `HUGE_INBOX` tracks, this is approximated by the number of tracks that have a suggestion.
    """
    suggested = stored.count_in_inboxes(library.db)
    return suggested if suggested > HUGE_INBOX else sum(map(len, inbox(library)))


def inbox_by_destination(library: Library, min_confidence: float) -> dict[str, list[int]]:
    """Return the track ids of the albums and singles in the inboxes, by first suggested folder.

    Only those whose suggestion has at least `min_confidence` are included.
    """
    tracks: dict[str, list[int]] = defaultdict(list)
    for unit in _inbox_items(library):
        if unit.confidence >= min_confidence:
            tracks[unit.folder] += unit.tracks
    return dict(tracks)
