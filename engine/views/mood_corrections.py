"""Each track's mood, once the user's corrections have been applied to what was heard."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...learning import mood_spreading as spreading
from ...storage.database import Database
from ...storage.derived import listings, views
from ...storage.derived.listings import Record
from ...storage.queries.tracks import Mood
from ...storage.user_data import lessons
from ..groups import QUADRANTS, mood_at
from ..model import StoredModel
from ..state_dirs import StateDirs


class MoodCorrections:
    def __init__(self, db: Database, state_dirs: StateDirs) -> None:
        self._db = db
        self._ever = lessons.ever_corrected_moods(db)
        learned = views.by_id(db, views.LEARNED)
        self._stored_model = StoredModel.of(state_dirs, learned) if self._ever else None
        taught = lessons.of_view(db, views.MOOD, ["mood"])
        self._wanted = {track: str(lesson.value) for lesson in taught for track in lesson.tracks}

    def followers(self, touched: Iterable[int]) -> list[int]:
        """Return the tracks whose mood may change because these have changed."""
        corrected = np.array(sorted(set(self._ever).intersection(touched)), np.int64)
        if not len(corrected) or self._stored_model is None:
            return []
        space = self._stored_model.space()
        corrected = corrected[corrected < len(space)]
        reached: list[int] = spreading.within_reach(
            space, self._stored_model.weights, corrected
        ).tolist()
        return reached

    def moods(self, records: Sequence[Record]) -> dict[int, Mood]:
        ids, plane = _plane(records)
        corrected, heard = _plane(listings.records(self._db, self._wanted))
        if len(corrected) and len(ids):
            signs = np.array([QUADRANTS[self._wanted[track]] for track in corrected.tolist()])
            steps = spreading.shifts(heard, signs)
            if self._stored_model is not None:
                space = self._stored_model.space(rows=max(ids.max(), corrected.max()) + 1)
                plane += spreading.spread(space, self._stored_model.weights, corrected, steps, ids)
            own = np.isin(corrected, ids)
            plane[np.searchsorted(ids, corrected[own])] = (heard + steps)[own]
        return {track: mood_at(*at) for track, at in zip(ids.tolist(), plane.tolist(), strict=True)}


def _plane(records: Sequence[Record]) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted ids of the records that have a mood, and their (n, 2) moods as heard."""
    heard = sorted((r.track, r.valence, r.arousal) for r in records if r.valence is not None)
    ids = np.array([track for track, _, _ in heard], np.int64)
    return ids, np.array([at for _, *at in heard], float).reshape(-1, 2)
