"""Wording why a folder is suggested for a track, in facts that the user can check.

What is suggested may also be a group that the user made, and a folder's tracks include those that
were only placed in it. So no reason speaks of a folder, or says that something is filed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.options import EVIDENCE_SOURCES
from ...storage.derived.suggestions import NO_EXAMPLES, PLACED
from ...storage.queries import folder_contents
from ..exchange.attribution import credit_lines
from ..library import Library
from .common_traits import MAX_TRAITS, common_traits
from .suggesting import Suggestion

# Below this confidence the folder's nearest tracks need not be similar, and are not called so.
MIN_LIKE_CONFIDENCE = 0.25


@dataclass(frozen=True, slots=True)
class _Facts:
    """What is true of one track and one folder."""

    titles: list[str]  # of the most similar tracks in the folder
    has_artist: bool  # the folder holds another track by the artist
    traits: list[str]  # that the track shares with most of the folder


def reasons(library: Library, suggested: Sequence[Suggestion]) -> list[str]:
    """Return the reason for each suggestion. Every fact is checked against the folder as it is."""
    db = library.db
    tracks = {suggestion.candidate.track for suggestion in suggested}
    similar = {track for suggestion in suggested for track in suggestion.candidate.similar}
    with db.reading():
        titles = {track.id: track.title for track in library.tracks(similar)}
        holders = folder_contents.holders(db, similar)
        artist_holders = folder_contents.holders_of_artists(db, tracks)
        traits = folder_contents.traits(db, tracks)
        common = {
            folder: common_traits(library, folder_contents.track_ids(db, folder))
            for folder in {suggestion.name for suggestion in suggested}
        }

    def facts(suggestion: Suggestion) -> _Facts:
        folder, track = suggestion.name, suggestion.candidate.track

        def is_inside(path: str) -> bool:
            return f"{path}/".startswith(f"{folder}/")

        return _Facts(
            [titles[t] for t in suggestion.candidate.similar if is_inside(holders.get(t, ""))],
            any(map(is_inside, artist_holders.get(track, ()))),
            common[folder].shared_with(traits[track]) if track in traits else [],
        )

    return [_reason(suggestion, facts(suggestion)) for suggestion in suggested]


def _reason(suggestion: Suggestion, facts: _Facts) -> str:
    evidence = suggestion.candidate.evidence
    if evidence == PLACED:
        by_user = suggestion.candidate.is_placed_by_user
        return "you put it there" if by_user else "it was there when you named or reshaped a group"
    if evidence == NO_EXAMPLES:
        return "none of the tracks that you sorted could be analysed, so this is only a guess"
    clauses = ["the same artist is there"] if facts.has_artist else []
    if facts.titles:
        relation = "like" if suggestion.confidence >= MIN_LIKE_CONFIDENCE else "nearest to"
        titles = " and ".join(f"“{title}”" for title in dict.fromkeys(facts.titles))
        clauses.append(f"{relation} its {titles}")
    if facts.traits:
        clauses.append(f"{' and '.join(facts.traits[:MAX_TRAITS])}, as most there")
    if evidence in EVIDENCE_SOURCES:
        credit = "".join(f" ({line})" for line in credit_lines([evidence]))
        clauses.append(f"its {evidence} counted most{credit}")
    return "; ".join(clauses) or "by its sound"
