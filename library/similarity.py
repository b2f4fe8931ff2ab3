"""Tracks that sound alike, and tracks that are the same."""

from collections.abc import Sequence

from ..storage import analyses, facts, lessons
from ..storage.errors import TunetreeError
from ..storage.tracks import Track
from . import work
from .handle import Library


def require_described(tracks: Sequence[Track]) -> list[int]:
    """Return the tracks' ids, or say why one of them cannot be compared."""
    causes = {
        "pending": "is not analysed yet; run `tunetree scan`",
        "missing": "is missing; bring it back, or choose another track",
        "failed": "could not be analysed; choose another track",
        "analysed": "is silent or too short to describe; choose another track",
    }
    for track in tracks:
        if not track.described or track.state == "missing":
            raise TunetreeError(f"{track.path} {causes[track.state]}")
    return [track.id for track in tracks]


def similar(
    library: Library,
    like: Sequence[Track],
    unlike: Sequence[Track] = (),
    *,
    count: int = 20,
    view: str = "learned",
) -> list[tuple[Track, float]]:
    """Return the nearest tracks and their similarity. Feedback on a seed's list counts too."""
    from ..engine.neighbourhood import nearest

    seeds, shunned = require_described(like), require_described(unlike)
    generation, view_id = work.generation(library, view), library.view(view).id
    feedback = {
        lesson.tracks[1]: lesson.value == "more"
        for seed in seeds
        for lesson in lessons.about(library.db, seed)
        if (lesson.kind, lesson.view, lesson.tracks[0]) == ("feedback", view_id, seed)
    }
    more = [track for track, wanted in feedback.items() if wanted]
    less = [track for track, wanted in feedback.items() if not wanted]
    return nearest(library.db, generation, seeds, shunned + less, count, also_like=more)


def similar_to_each(library: Library, count: int, view: str = "learned") -> dict[str, list[str]]:
    from ..engine.neighbourhood import nearest_to_each

    generation = work.generation(library, view)
    with library.db.reading():
        neighbours = dict(nearest_to_each(library.db, generation, count))
        paths = library.paths(neighbours)
    return {paths[track]: [paths[other] for other in own] for track, own in neighbours.items()}


def duplicates(library: Library) -> list[list[Track]]:
    """Return the sets of files that are one recording, each with its best copy first."""
    db = library.db
    if facts.count(db, "recordings_known") != facts.count(db, "analyses_run"):
        from ..engine.relearn import find_recordings

        find_recordings(db)
    sets = [sorted(library.tracks(ids), key=_quality, reverse=True) for ids in analyses.copies(db)]
    return sorted(sets, key=lambda copies: copies[0].path)


def _quality(track: Track) -> tuple[bool, float, int]:
    bitrate = track.bitrate or 8 * track.size / (track.duration or 1)
    return bool(track.lossless), bitrate, -track.id
