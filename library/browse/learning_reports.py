"""What has been learned, and how well."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...learning.methods import GROUPING_METHODS
from ...storage.derived import groups
from ...storage.queries.tracks import Track
from .. import engine_requests, settings
from ..library import Library
from ..organise import lessons, teaching

if TYPE_CHECKING:
    from ...engine.reports import Audit, Evaluation, FlatGroup

__all__ = ["GROUPING_METHODS"]


@dataclass(frozen=True)
class Taste:
    facets: Mapping[str, float]  # their shares of the similarity
    sources: Mapping[str, float]  # how far each is trusted, from 0 to 1
    accuracy: float | None  # of first suggestions, with whole artists held out
    misplaced: list[tuple[Track, str]]  # each with the folder that fits it better


def taste(library: Library, view: str = "learned") -> Taste:
    """Return what the last relearning found. This is quick."""
    own = library.view(view)
    paths = {group.id: group.path for group in groups.of_view(library.db, own.id)}
    better = {track: path for track, group in own.report.misplaced if (path := paths.get(group))}
    misplaced = [
        (track, better[track.id])
        for track in library.tracks(better)
        if track.state == "analysed"
        and not track.path.startswith(library.absolute(better[track.id]) + "/")
    ]
    return Taste(own.report.facets, own.report.sources, own.report.accuracy, misplaced)


def constraints(
    library: Library, lesson: int | None, *, view: str = "learned", shown: int = 10
) -> "Audit":
    """Count the constraints of the folders and lessons, or of one lesson, and test them."""
    from ...engine.reports import audit

    about = None
    if lesson is not None:
        own = lessons.by_ids(library, [lesson])[0]
        about, view = own.tracks, own.view if own.kind != "mood" else view
    library.learned_view(view)
    return audit(library.db, engine_requests.settled_view(library, view), about, shown)


def flat_groups(
    library: Library,
    k: int,
    *,
    view: str = "learned",
    lessons_file: Path | None = None,
    method: str = "default",
    paper_features: bool = False,
    seed: int = 0,
) -> "list[FlatGroup]":
    """Return k named groups under the view's lessons and the file's, which are not stored."""
    from ...engine.reports import flat_groups

    extra = teaching.read_lessons(library, lessons_file, view) if lessons_file else []
    stored_model = engine_requests.stored_model(library, view)
    return flat_groups(
        library.db,
        library.view(view),
        stored_model,
        k,
        extra=extra,
        method=method,
        paper_features=paper_features,
        seed=seed,
    )


def evaluate(library: Library, *, view: str = "learned", seed: int = 0) -> "Evaluation":
    """Measure every method on the user's own folders."""
    from ...engine.reports import evaluate

    engine_requests.stored_model(library, view)
    return evaluate(library.db, library.view(view), settings.load().options(), seed)
