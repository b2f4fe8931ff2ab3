"""The folders that are suggested for unfiled tracks, and the albums and singles in the inboxes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from ...storage.derived import suggestions as stored
from ..library import Library
from . import new_folders
from .album_suggestions import combine
from .inbox_units import Unit, inbox_units
from .new_folders import NewFolder

# Grouping this many tracks into albums takes 0.2 s, which is too long for a counter on screen.
HUGE_INBOX = 20_000
# Grouping this many takes 0.02 s. Once there are folders, the list holds nearly every track anyway.
LARGE_INBOX = 2_000
# A confidence up to this would be shown as 0%, which is no choice at all.
NEGLIGIBLE_CONFIDENCE = 0.005


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A folder that is suggested for a track, with a confidence from 0 to 1."""

    folder: str  # absolute
    name: str  # relative to the root
    confidence: float
    candidate: stored.Candidate  # the evidence, which `reasons` puts into words
    exists: bool  # if not, it is a group that the user made, and filing creates its folder

    @property
    def label(self) -> str:
        """The name as it is shown, which ends in a slash if the folder exists."""
        return f"{self.name}/" if self.exists else self.name

    @property
    def is_negligible(self) -> bool:
        return self.confidence <= NEGLIGIBLE_CONFIDENCE


@dataclass(frozen=True, slots=True)
class InboxRow:
    """An album or a single track that waits in an inbox, and any new folder offered for it."""

    tracks: Unit
    new_folder: NewFolder | None

    @property
    def id(self) -> int:
        """The id of the first track, which identifies the row."""
        return self.tracks[0]


@dataclass(frozen=True, slots=True)
class _InboxItem:
    """An album or a single track in an inbox, and the folder that is suggested first for it."""

    tracks: Unit
    folder: str
    confidence: float
    placed: bool  # the user has put all of it there, without moving its files


def suggestions(library: Library, tracks: Iterable[int]) -> dict[int, list[Suggestion]]:
    """Return up to three folders, best first, for each of these tracks that has any."""
    with library.db.reading():
        rows = stored.of_tracks(library.db, tracks)
        root = library.root.rstrip("/")
    by_track = defaultdict(list)
    for candidate, path, exists in rows:
        by_track[candidate.track].append(
            Suggestion(f"{root}/{path}", path, candidate.confidence, candidate, exists)
        )
    return dict(by_track)


def any_folder_is_suggested(library: Library) -> bool:
    """Say whether any track has a suggestion, which none has until the user has sorted some."""
    return stored.any_folder(library.db)


def combined_suggestions(library: Library, tracks: Iterable[int]) -> list[Suggestion]:
    """Return what `for_album` suggests for these tracks, without the negligible folders."""
    combined = for_album(suggestions(library, tracks).values())
    return [suggestion for suggestion in combined if not suggestion.is_negligible]


def for_album(of_tracks: Collection[Sequence[Suggestion]]) -> list[Suggestion]:
    """Return the folders for tracks that are filed as one, best first, given those of each track.

    A folder's confidence includes its subfolders, and is the mean over the tracks.
    """
    combined = combine([{s.name: s.confidence for s in listed} for listed in of_tracks])
    # The track that is surest of a folder gives the reason for it.
    surest = {s.name: s for s in sorted(chain(*of_tracks), key=lambda s: s.confidence)}
    return [replace(surest[name], confidence=mean) for name, mean in combined.items()]


def _inbox_items(library: Library, units: Iterable[Unit]) -> list[_InboxItem]:
    """Return those of the inboxes' units that have a suggestion, most confident first."""
    first_choice, items = stored.first_in_inboxes(library.db), []
    for unit in units:
        choices = {first_choice[track] for track in unit if track in first_choice}
        if len(choices) == 1:
            items.append(_InboxItem(unit, *choices.pop()))
        elif choices:
            best = for_album(suggestions(library, unit).values())[0]
            placed = all(choice.placed for choice in choices)
            items.append(_InboxItem(unit, best.name, best.confidence, placed))
    return sorted(items, key=lambda item: (-item.confidence, item.tracks[0]))


def inbox(library: Library) -> list[InboxRow]:
    """Return the albums and singles in the inboxes for which a folder or a new one is suggested.

    The most typical one of each new folder comes first, and the rest follow most confident first.
    That order needs the fewest corrections in `benchmarks.accuracy.first_evening`. Those that the
    user has placed are left out.
    """
    with library.snapshot():
        units = inbox_units(library)
        items, offers = _inbox_items(library, units), new_folders.offered(library, units)
    offer_for = {unit[0]: offer for offer in offers for unit in offer.units}
    ordered = chain(
        (offer.units[0] for offer in offers),
        (item.tracks for item in items if not item.placed),
        (unit for offer in offers for unit in offer.units),
    )
    distinct = {unit[0]: unit for unit in ordered}
    return [InboxRow(unit, offer_for.get(first)) for first, unit in distinct.items()]


def inbox_size(library: Library) -> int:
    """Return how many tracks `inbox` lists.

    Above `LARGE_INBOX` tracks, this is approximated by the number of tracks that have features.
    While no folder is suggested, the list is much shorter, and the limit is `HUGE_INBOX`.
    """
    waiting = stored.count_in_inboxes(library.db)
    limit = LARGE_INBOX if stored.any_folder(library.db) else HUGE_INBOX
    return waiting if waiting > limit else sum(len(row.tracks) for row in inbox(library))


def units_by_destination(
    library: Library, units: Iterable[Unit], min_confidence: float
) -> dict[str, list[Unit]]:
    """Return some of the inboxes' albums and singles, by their first suggested folder.

    Only those whose suggestion has at least `min_confidence` are included. A new folder is never
    a destination, since only the user makes one.
    """
    by_folder: dict[str, list[Unit]] = defaultdict(list)
    with library.snapshot():
        for item in _inbox_items(library, units):
            if item.confidence >= min_confidence:
                by_folder[item.folder].append(item.tracks)
    return dict(by_folder)
