"""Choosing and ordering the tracks of a playlist, by a learned view's measure of similarity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...conventions.musical_keys import KEYS
from ...learning.arrays import Floats
from ...learning.playlists import (
    CandidatePool,
    ListeningRecord,
    MixPool,
    PlaylistLimit,
    RadioState,
    SetPlanner,
    forgotten_tracks,
    next_on_radio,
    smooth_path,
    spread_artists,
)
from ...learning.similarity import similarities
from ...storage.database import Database
from ...storage.queries import arrays
from ...storage.user_data import evidence, ratings
from ..model import StoredModel

# Longer files are left out by default, since they are mixes, whole albums or audiobooks.
MAX_TRACK_S = 20 * 60
# A track counts as recently played if that was within this time before the latest play. Only the
# last MAX_RECENT_TRACKS of them are used, which limits the work.
RECENT_S = 14 * 86_400
MAX_RECENT_TRACKS = 200
# In a DJ set without seeds, chance counts this much against the similarity of neighbouring tracks.
# That varies the set from day to day, and still lets it hang together.
SET_CHANCE = 0.4


@dataclass(frozen=True)
class PlaylistBounds:
    """The limits on a playlist: which tracks it may hold, and how long it may be."""

    count: int | None  # the limit on the number of tracks
    seconds: float | None  # the limit on the total duration
    among: Sequence[int] | None = None  # if given, only these tracks may be chosen
    without: Sequence[int] = ()  # these tracks and their copies are left out
    everything: bool = False  # whether long files and speech may be chosen too


class ForgottenTrack(NamedTuple):
    """A track that has long gone unplayed, and the recently played one that it resembles."""

    track: int
    resembles: int | None


class PlaylistBuilder:
    """A maker of several kinds of playlist from the tracks that `bounds` allows.

    Tracks are given and returned as ids. The tracks in `ends`, which are the first and last of a
    `path`, are allowed whatever the bounds say.
    """

    def __init__(
        self,
        db: Database,
        stored_model: StoredModel,
        bounds: PlaylistBounds,
        ends: Sequence[int] = (),
    ) -> None:
        self._db, self._weights = db, stored_model.weights
        self._limit = PlaylistLimit(bounds.count, bounds.seconds)
        playable = self._playable = arrays.playable(db, KEYS)
        self._space = stored_model.space(rows=int(playable.ids.max(initial=0)) + 1)
        allowed = ~np.isin(
            playable.recording, playable.recording[np.isin(playable.ids, bounds.without)]
        )
        if not bounds.everything:
            allowed &= (playable.seconds <= MAX_TRACK_S) & (playable.speech == 0)
        if bounds.among is not None:
            allowed &= np.isin(playable.ids, bounds.among)
        self._allowed = allowed = allowed | np.isin(playable.ids, ends)
        self._pool = CandidatePool(
            playable.ids[allowed],
            playable.artist[allowed],
            playable.recording[allowed],
            playable.seconds[allowed].astype(float),
        )

    def best(self, like: Sequence[int], unlike: Sequence[int], seed: int) -> list[int]:
        """Return the tracks most similar to `like` and least to `unlike`, with varied artists.

        If `like` is empty, the choice is random and `seed` determines it.
        """
        scores = self._scores(like, unlike, seed)
        return _as_ints(spread_artists(self._pool, scores, self._limit))

    def path(self, start: int, end: int) -> list[int]:
        """Return tracks that lead from `start` to `end` in small steps, with both included."""
        return _as_ints(
            smooth_path(self._space, self._weights, self._pool, start, end, self._limit)
        )

    def set_planner(self, like: Sequence[int], unlike: Sequence[int], seed: int) -> SetPlanner:
        """Return a maker of DJ sets that favours the same tracks as `best`.

        It keeps what it needs of the library, so that editing a set reads nothing more.
        """
        playable, allowed = self._playable, self._allowed
        pool = MixPool.of(
            self._pool,
            self._scores(like, unlike, seed) * (1 if like else SET_CHANCE),
            playable.tenths_of_bpm[allowed] / 10,
            playable.key[allowed],
            playable.thousandths_of_arousal[allowed] / 1000,
        )
        return SetPlanner(self._space, self._weights, pool, self._limit)

    def forgotten(self, seed: int) -> list[ForgottenTrack]:
        """Return tracks that have long gone unplayed and resemble those played recently."""
        last_played = evidence.last_plays(self._db)
        latest = max(last_played.values(), default=0)
        with_features = set(self._playable.ids.tolist())
        recent = [
            t for t, at in last_played.items() if at >= latest - RECENT_S and t in with_features
        ]
        recent = sorted(recent, key=last_played.__getitem__)[-MAX_RECENT_TRACKS:]
        record = self._listening_record(last_played)
        rows, like = forgotten_tracks(
            self._space, self._weights, self._pool, record, recent, latest, self._limit, seed
        )
        # Recently played tracks are chosen only if there are too few others, and they come last.
        pairs = sorted(
            zip(_as_ints(rows), _as_ints(like), strict=True), key=lambda pair: pair[0] in recent
        )
        return [
            ForgottenTrack(track, None if other in (-1, track) else other) for track, other in pairs
        ]

    def radio(self, state: RadioState, now: float, seed: int | None) -> list[int]:
        """Return a radio's next tracks at the Unix time `now`, or none if no seed has features."""
        present = set(self._playable.ids.tolist())
        state = RadioState(
            [track for track in state.seeds if track in present],
            [track for track in state.queued if track in present],
            [reaction for reaction in state.reactions if reaction.row in present],
        )
        record = self._listening_record(evidence.last_plays(self._db))
        count, rng = self._limit.count or 1, np.random.default_rng(seed)
        return next_on_radio(self._space, self._weights, self._pool, record, state, count, now, rng)

    def _listening_record(self, last_played: Mapping[int, float]) -> ListeningRecord:
        tracks = self._pool.rows.tolist()
        played, stars = (
            np.array([values.get(track, 0) for track in tracks], float)
            for values in (last_played, ratings.every(self._db))
        )
        return ListeningRecord(played, stars)

    def _scores(self, like: Sequence[int], unlike: Sequence[int], seed: int) -> Floats:
        """Score each allowed track by its similarity to `like`, or at random if that is empty."""
        if not like:
            return np.random.default_rng(seed).random(len(self._pool))
        return similarities(self._space, self._weights, list(like), list(unlike))[self._pool.rows]


def _as_ints(rows: np.ndarray) -> list[int]:
    return [int(row) for row in rows]
