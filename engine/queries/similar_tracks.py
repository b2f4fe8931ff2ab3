"""Finding the tracks that are most similar to others, by a learned view's measure of similarity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...learning.similarity import nearest_each, similarities
from ...storage.database import Database
from ...storage.queries import arrays, tracks
from ...storage.scanned import analyses
from ..model import StoredModel

# Each batch of neighbours is this much larger than asked for, since duplicates are dropped from it.
EXTRA_NEIGHBOURS = 10


class Neighbour(NamedTuple):
    """A track that a search found, and its similarity to what was searched for."""

    track: tracks.Track
    similarity: float


def nearest_tracks(
    db: Database,
    stored_model: StoredModel,
    like: Sequence[int],
    unlike: Sequence[int],
    count: int,
    also_like: Sequence[int] = (),
) -> list[Neighbour]:
    """Return the `count` tracks most similar to `like` and least to `unlike`, best first.

    Each recording appears once, and those of `like` and `unlike` are left out. The tracks in
    `also_like` steer the search as `like` does, but may be among the results.
    """
    space = stored_model.space(rows=max([*like, *unlike, *also_like]) + 1)
    scores = similarities(space, stored_model.weights, [*like, *also_like], list(unlike))
    order = np.argsort(-scores, kind="stable")[: int(np.isfinite(scores).sum())]
    seen_recordings = set(analyses.recordings(db, [*like, *unlike]).values())
    nearest: list[int] = []
    for start in range(0, len(order), count + EXTRA_NEIGHBOURS):
        batch = order[start : start + count + EXTRA_NEIGHBOURS].tolist()
        recordings = analyses.recordings(db, batch)
        for track in batch:
            if track in recordings and recordings[track] not in seen_recordings:
                seen_recordings.add(recordings[track])
                nearest.append(track)
        if len(nearest) >= count:
            break
    return [
        Neighbour(track, float(scores[track.id])) for track in tracks.by_ids(db, nearest[:count])
    ]


def nearest_to_each(
    db: Database, stored_model: StoredModel, count: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield the id of every track with features, with the ids of its `count` nearest tracks.

    Copies of one recording count as one track. The time grows with the square of the library's
    size.
    """
    analysed = arrays.analysed_tracks(db)
    _, first, inverse = np.unique(analysed.recording, return_index=True, return_inverse=True)
    ids = analysed.ids[first]
    space = stored_model.space(rows=int(ids.max(initial=0)) + 1)[ids]
    neighbours = nearest_each(space, stored_model.weights, min(count, len(ids)))
    for track, row in zip(analysed.ids.tolist(), inverse.tolist(), strict=True):
        yield track, ids[neighbours[row][neighbours[row] >= 0]].tolist()
