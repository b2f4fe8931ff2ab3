"""Explaining why a track is in its group of the learned view."""

import os
from collections.abc import Sequence

from ...conventions.genre_families import lineage
from ...conventions.genre_tags import distinct_genres
from ...storage.derived import groups, suggestions, views
from ...storage.derived.groups import Group
from ...storage.queries.tracks import Track
from ...storage.user_data import lessons
from ..library import Library
from ..suggest import reasons, suggesting


def grouping_reason(library: Library, track: Track) -> str:
    """Return a sentence or two for the user."""
    if track.state != "analysed":
        by_state = {"pending": "It is waiting to be analysed.", "missing": "Its file is away."}
        return by_state.get(track.state, f"It cannot be analysed: {track.error}.")
    lesson_by_kind = {
        lesson.kind: lesson
        for lesson in lessons.of_track(library.db, track.id)
        if lesson.view == views.LEARNED and not lesson.overruled
    }
    if track.guessed:
        return "It was filed on a suggestion, and teaches nothing until you confirm it."
    if track.filed and "move" in lesson_by_kind:
        if (origin := lesson_by_kind["move"].origin) is None:
            return "You moved it here."
        return f"You moved it here from {os.path.basename(library.absolute(origin))}."
    if track.filed:
        return "You keep it in this folder."
    if not track.has_features:
        return "It is silent or too short to describe."
    # A lesson that places several tracks counts as overruled if a folder keeps any one of them.
    if any(s.candidate.is_placed_by_user for s in suggestions.of_tracks(library.db, [track.id])):
        return "You placed it here. Its file has not moved."
    if lesson_by_kind.keys() & {"closer", "together", "apart"}:
        return "Your answers about it, and its sound, put it here."
    return _learned_reason(library, track)


def _learned_reason(library: Library, track: Track) -> str:
    """Return the reason for an unfiled track that no lesson has put where it is."""
    path = groups.containing_track(library.db, views.LEARNED, track.id)
    genre = _genre_of_section(track, path)
    grouped = f"grouped by its genre tag ({genre}) and by sound" if genre else "grouped by sound"
    for best in suggesting.combined_suggestions(library, [track.id])[:1]:
        if any(group.path == best.name for group in path):
            (reason,) = reasons.reasons(library, [best])
            return f"Suggested for {best.name} ({best.confidence:.0%} sure): {reason}."
        return f"It fits no folder well, so it is {grouped}. The nearest is {best.name}."
    return f"It is {grouped}."


def _genre_of_section(track: Track, path: Sequence[Group]) -> str | None:
    """Return the track's genre tag, if one of the groups that hold it was formed for that genre."""
    sections = {group.genre for group in path}
    genres = distinct_genres(track.genres)
    return next((genres[key] for key in genres if sections.intersection(lineage(key))), None)
