"""Finding tracks, and telling about them."""

import os
from dataclasses import dataclass

from ...engine.groups import distinctive_traits, sample_of, trait_shares
from ...storage.derived import groups, views
from ...storage.queries import search, tracks
from ...storage.queries.search import Order, Term, Within
from ...storage.queries.tracks import MoodCell, Track
from ...storage.user_data import lessons
from ..library import Library
from ..organise import suggesting
from . import query_language
from .hierarchies import Hierarchy, Node, hierarchy

__all__ = ["MoodCell", "Order"]


@dataclass(frozen=True)
class GroupSummary:
    """What a group's tracks have in common."""

    words: list[str]
    slowest: float | None  # the tempos between which the middle half lies
    fastest: float | None


def find(
    library: Library,
    query: str = "",
    *,
    within: tuple[Hierarchy, Node] | None = None,
    order: Order = "artist",
    descending: bool = False,
) -> list[int]:
    """Return the ids of the tracks that match. Outside a group, missing ones are among them."""
    scope, terms = None, query_language.parse(query)
    if within and within[1].parent:
        scope = Within(within[0].view, [node.id for node in within[1].walk()])
    elif within:
        terms.append(Term("missing", negated=True))
    return search.matching(library.db, terms, within=scope, order=order, descending=descending)


def in_group(library: Library, view: str, group: str) -> list[int]:
    """Return the tracks of a group that is given by its path, its name or its id."""
    tree = hierarchy(library, view)
    return find(library, within=(tree, tree.require(group)))


def group_of(library: Library, view: int, track: int) -> int:
    way = groups.path_to(library.db, view, track)
    return way[-1].id if way else groups.ROOT


def group_paths(library: Library, track: int) -> dict[str, list[str]]:
    """Return the names of the groups that hold a track in each view, top first."""
    return {
        view.name: [group.name for group in groups.path_to(library.db, view.id, track)]
        for view in views.every(library.db)
    }


def why(library: Library, track: Track) -> str:
    """Say why a track is where it is in the learned view."""
    if track.state != "analysed":
        reasons = {"pending": "It is waiting to be analysed.", "missing": "Its file is away."}
        return reasons.get(track.state, f"It cannot be analysed: {track.error}.")
    taught = {lesson.kind: lesson for lesson in lessons.about(library.db, track.id)}
    if track.guessed:
        return "It was filed on a suggestion, and teaches nothing until you confirm it."
    if track.filed and "move" in taught:
        origin = os.path.basename(library.absolute(taught["move"].origin or ""))
        return f"You moved it here from {origin}."
    if track.filed:
        return "You keep it in this folder."
    if not track.has_features:
        return "It is silent or too short to describe."
    if "place" in taught:
        return "You placed it here. Its file has not moved."
    if taught.keys() & {"closer", "together", "apart"}:
        return "Your answers about it, and its sound, put it here."
    for best in suggesting.suggestions(library, [track.id]).get(track.id, [])[:1]:
        way = groups.path_to(library.db, views.LEARNED, track.id)
        if any(group.path == best.name for group in way):
            return f"Suggested for {best.name} ({best.confidence:.0%} sure): {best.reason}."
        return f"It fits no folder well, so it is grouped by sound. The nearest is {best.name}."
    return "It is grouped by sound."


def summarise_group(library: Library, ids: list[int]) -> GroupSummary:
    sample = library.tracks(sample_of(ids))
    traits = distinctive_traits(trait_shares(sample), {})
    tempos = sorted(track.bpm for track in sample if track.bpm)
    quarter = len(tempos) // 4
    return GroupSummary(
        [word for kind, word in traits if kind != "pace"][:5],
        tempos[quarter] if tempos else None,
        tempos[-1 - quarter] if tempos else None,
    )


def mood_grid(library: Library, columns: int, rows: int) -> list[MoodCell]:
    return tracks.mood_grid(library.db, columns, rows)
