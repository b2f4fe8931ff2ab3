"""Tracks that sound alike, and tracks that are the same."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...storage import facts
from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from ...storage.scanned import analyses
from ...storage.user_data import lessons
from .. import engine_requests
from ..library import Library

if TYPE_CHECKING:
    from ...engine.queries import Neighbour


def require_features(tracks: Sequence[Track]) -> list[int]:
    """Return the tracks' ids, or say why one of them cannot be compared."""
    causes = {
        "pending": "is not analysed yet; run `tunetree scan`",
        "missing": "is missing; bring it back, or choose another track",
        "failed": "could not be analysed; choose another track",
        "analysed": "is silent or too short to describe; choose another track",
    }
    for track in tracks:
        if not track.has_features or track.state == "missing":
            raise TunetreeError(f"{track.path} {causes[track.state]}")
    return [track.id for track in tracks]


def similar(
    library: Library,
    like: Sequence[Track],
    unlike: Sequence[Track] = (),
    *,
    count: int = 20,
    view: str = "learned",
) -> "list[Neighbour]":
    """Return the nearest tracks and their similarity. Feedback on a seed's list counts too."""
    from ...engine.queries import nearest_tracks

    seeds, shunned = require_features(like), require_features(unlike)
    stored_model, view_id = engine_requests.stored_model(library, view), library.view(view).id
    feedback = {
        lesson.tracks[1]: lesson.value == "more"
        for seed in seeds
        for lesson in lessons.about(library.db, seed)
        if (lesson.kind, lesson.view, lesson.tracks[0]) == ("feedback", view_id, seed)
    }
    more = [track for track, wanted in feedback.items() if wanted]
    less = [track for track, wanted in feedback.items() if not wanted]
    return nearest_tracks(library.db, stored_model, seeds, shunned + less, count, also_like=more)


def similar_to_each(library: Library, count: int, view: str = "learned") -> dict[str, list[str]]:
    from ...engine.queries import nearest_to_each

    stored_model = engine_requests.stored_model(library, view)
    with library.db.reading():
        neighbours = dict(nearest_to_each(library.db, stored_model, count))
        paths = library.paths(neighbours)
    return {paths[track]: [paths[other] for other in own] for track, own in neighbours.items()}


def duplicates(library: Library) -> list[list[Track]]:
    """Return the sets of files that are one recording, each with its best copy first."""
    db = library.db
    if facts.count(db, "recordings_known") != facts.count(db, "analyses_run"):
        from ...engine.model import find_recordings

        find_recordings(db)
    sets = [sorted(library.tracks(ids), key=_quality, reverse=True) for ids in analyses.copies(db)]
    return sorted(sets, key=lambda copies: copies[0].path)


def _quality(track: Track) -> tuple[bool, float, int]:
    bitrate = track.bitrate or 8 * track.size / (track.duration or 1)
    return bool(track.lossless), bitrate, -track.id
