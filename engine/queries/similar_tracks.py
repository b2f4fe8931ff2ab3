"""The tracks that are nearest to others, under a view's metric."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...learning.similarity import nearest_each, similarities
from ...storage.database import Database
from ...storage.queries import arrays, tracks
from ...storage.scanned import analyses
from ..model import StoredModel

# Neighbours that are fetched beyond those asked for, to make up for copies among them.
SPARE = 10


def nearest_tracks(
    db: Database,
    stored_model: StoredModel,
    like: Sequence[int],
    unlike: Sequence[int],
    count: int,
    also_like: Sequence[int] = (),
) -> list[tuple[tracks.Track, float]]:
    """Return tracks and their similarity, without the seeds, and with each recording once.

    Tracks in `also_like` draw the search as the seeds do, but may themselves be found.
    """
    space = stored_model.space(rows=max([*like, *unlike, *also_like]) + 1)
    scores = similarities(space, stored_model.weights, [*like, *also_like], list(unlike))
    order = np.argsort(-scores, kind="stable")[: int(np.isfinite(scores).sum())]
    seen = set(analyses.recordings(db, [*like, *unlike]).values())
    found: list[int] = []
    for start in range(0, len(order), count + SPARE):
        batch = order[start : start + count + SPARE].tolist()
        recordings = analyses.recordings(db, batch)
        for track in batch:
            if track in recordings and recordings[track] not in seen:
                seen.add(recordings[track])
                found.append(track)
        if len(found) >= count:
            break
    return [(track, float(scores[track.id])) for track in tracks.by_ids(db, found[:count])]


def nearest_to_each(
    db: Database, stored_model: StoredModel, count: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield each described track with its neighbours."""
    described = arrays.analysed_tracks(db)
    _, first, copy = np.unique(described.recording, return_index=True, return_inverse=True)
    ids = described.ids[first]
    space = stored_model.space(rows=int(ids.max(initial=0)) + 1)[ids]
    neighbours = nearest_each(space, stored_model.weights, min(count, len(ids)))
    for track, row in zip(described.ids.tolist(), copy.tolist(), strict=True):
        yield track, ids[neighbours[row][neighbours[row] >= 0]].tolist()
