"""Choosing and ordering the tracks of a playlist, under a view's metric."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...conventions.musical_keys import KEYS, compatible
from ...learning.corpus import Floats
from ...learning.playlists import Limit, Pool, dj_set, forgotten_tracks, smooth_path, spread_artists
from ...learning.similarity import similarities
from ...storage.database import Database
from ...storage.queries import arrays
from ...storage.user_data import evidence
from ..model import StoredModel

# Longer files are mixes, whole albums or books.
LONG_S = 20 * 60
# What is played now: the tracks of this long before the latest play, and no more than so many.
RECENT_S = 14 * 86_400
RECENT_TRACKS = 200


@dataclass(frozen=True)
class PlaylistBounds:
    """Which tracks a playlist may hold, and how many."""

    count: int | None
    seconds: float | None
    among: Sequence[int] | None = None
    without: Sequence[int] = ()  # these and their copies
    everything: bool = False  # long files and speech too


class PlaylistBuilder:
    def __init__(
        self,
        db: Database,
        stored_model: StoredModel,
        bounds: PlaylistBounds,
        ends: Sequence[int] = (),
    ) -> None:
        """`ends` are in the pool whatever the bounds say."""
        self._db, self._weights = db, stored_model.weights
        self._limit = Limit(bounds.count, bounds.seconds)
        all_ = self._playable = arrays.playable(db, KEYS)
        self._space = stored_model.space(rows=int(all_.ids.max(initial=0)) + 1)
        allowed = ~np.isin(all_.recording, all_.recording[np.isin(all_.ids, bounds.without)])
        if not bounds.everything:
            allowed &= (all_.seconds <= LONG_S) & (all_.speech == 0)
        if bounds.among is not None:
            allowed &= np.isin(all_.ids, bounds.among)
        self._allowed = allowed = allowed | np.isin(all_.ids, ends)
        self._pool = Pool(
            all_.ids[allowed],
            all_.artist[allowed],
            all_.recording[allowed],
            all_.seconds[allowed].astype(float),
        )

    def best(self, like: Sequence[int], unlike: Sequence[int], seed: int) -> list[int]:
        scores = self._scores(like, unlike, seed)
        return _listed(spread_artists(self._pool, scores, self._limit))

    def path(self, start: int, end: int) -> list[int]:
        return _listed(smooth_path(self._space, self._weights, self._pool, start, end, self._limit))

    def dj_set(self, like: Sequence[int], unlike: Sequence[int], seed: int) -> list[int]:
        mixes = np.array([[compatible(a, b) for b in KEYS] for a in KEYS])
        rows = dj_set(
            self._space,
            self._weights,
            self._pool,
            self._scores(like, unlike, seed),
            self._playable.tenths_of_bpm[self._allowed] / 10,
            self._playable.key[self._allowed],
            mixes,
            self._limit,
            start=like[0] if like else None,
        )
        return _listed(rows)

    def forgotten(self, seed: int) -> list[tuple[int, int | None]]:
        """Return forgotten tracks, each with the recently played one that it is like."""
        last = evidence.last_plays(self._db)
        present = max(last.values(), default=0)
        described = set(self._playable.ids.tolist())
        recent = [t for t, at in last.items() if at >= present - RECENT_S and t in described]
        recent = sorted(recent, key=last.__getitem__)[-RECENT_TRACKS:]
        played = np.array([last.get(track, 0) for track in self._pool.rows.tolist()], float)
        rows, like = forgotten_tracks(
            self._space, self._weights, self._pool, played, recent, self._limit, seed
        )
        # Recent tracks only make up the number, in a library with too few others.
        pairs = sorted(zip(_listed(rows), _listed(like), strict=True), key=lambda p: p[0] in recent)
        return [(track, None if other in (-1, track) else other) for track, other in pairs]

    def _scores(self, like: Sequence[int], unlike: Sequence[int], seed: int) -> Floats:
        if not like:
            return np.random.default_rng(seed).random(len(self._pool))
        return similarities(self._space, self._weights, list(like), list(unlike))[self._pool.rows]


def _listed(rows: np.ndarray) -> list[int]:
    return [int(row) for row in rows]
