"""Reports on what a view has learned, and on how well it fits the user's folders."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...conventions.progress import doing
from ...learning.methods import GROUPING_METHODS
from ...storage.derived import groups
from ...storage.queries.tracks import Track
from .. import engine_requests, settings
from ..library import Library
from ..organise import lessons, teaching

if TYPE_CHECKING:
    from ...engine.reports import Audit, Evaluation, FlatGroup

__all__ = ["GROUPING_METHODS"]


class Misplaced(NamedTuple):
    """A filed track, and the taste folder that fits it better than the one that it is in."""

    track: Track
    better_folder: str  # relative to the root


@dataclass(frozen=True)
class Taste:
    """What a learned view's model weighs, and how well it predicts the user's folders."""

    facets: Mapping[str, float]  # each facet's share of the similarity
    sources: Mapping[str, float]  # how far each source of evidence is trusted, from 0 to 1
    accuracy: float | None  # of first suggestions, with whole artists held out
    misplaced: list[Misplaced]


def taste(library: Library, view: str = "learned") -> Taste:
    """Return the report that the last relearning stored. Nothing is computed, so this is quick."""
    stored_view = library.view(view)
    paths = {group.id: group.path for group in groups.of_view(library.db, stored_view.id)}
    better_folders = {
        track: path for track, group in stored_view.report.misplaced if (path := paths.get(group))
    }
    misplaced = [
        Misplaced(track, better_folders[track.id])
        for track in library.tracks(better_folders)
        if track.state == "analysed"
        and not track.path.startswith(library.absolute(better_folders[track.id]) + "/")
    ]
    return Taste(
        stored_view.report.facets,
        stored_view.report.sources,
        stored_view.report.accuracy,
        misplaced,
    )


@doing("checking the constraints")
def constraints(
    library: Library, lesson: int | None, *, view: str = "learned", sample_size: int = 10
) -> "Audit":
    """Count the constraints that the folders and lessons imply, and test the view against them.

    Given a lesson's id, only the constraints on that lesson's tracks are counted. The result lists
    up to `sample_size` of them.
    """
    from ...engine.reports import audit

    about = None
    if lesson is not None:
        chosen = lessons.by_ids(library, [lesson])[0]
        about, view = chosen.tracks, chosen.view if chosen.kind != "mood" else view
    library.learned_view(view)
    return audit(library.db, engine_requests.view_with_model(library, view), about, sample_size)


@doing("dividing into groups")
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
    """Divide the library into `k` named groups, largest first.

    The groups obey the view's lessons and those in `lessons_file`. Nothing is stored.
    """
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


@doing("measuring the methods")
def evaluate(library: Library, *, view: str = "learned", seed: int = 0) -> "Evaluation":
    """Measure how well each learning method predicts the user's folders, with artists held out.

    A relearning that is due comes first, so that `taste` then describes the same state.
    """
    from ...engine.reports import evaluate

    engine_requests.relearn_if_due(library, view)
    engine_requests.stored_model(library, view)
    return evaluate(library.db, library.view(view), settings.load().options(), seed)
