"""Choosing tracks that have long gone unplayed and that sound like what is played at present."""

import numpy as np

from ..arrays import Floats, Ints, Rows
from ..similarity import cosines_to, directions
from .listening_record import ListeningRecord
from .selection import CandidatePool, PlaylistLimit, earlier_occurrences, spread_artists

_RECENT_SAMPLE = 32  # recent tracks that are sampled to represent the user's current taste
_SAME_RECENT_COST = 0.02  # of cosine, for each track already chosen for the same recent track
_SCORE_NOISE = 0.03  # of cosine: enough to shuffle near ties, but not to admit dissimilar tracks
_STAR_GAIN = 0.25  # of cosine, for each star: an old favourite passes a closer unrated track


def forgotten_tracks(
    space: Floats,
    weights: Floats,
    pool: CandidatePool,
    record: ListeningRecord,
    recent_rows: Rows,
    present: float,
    limit: PlaylistLimit,
    seed: int,
) -> tuple[Ints, Ints]:
    """Return long-unplayed rows that sound like `recent_rows`, and the recent row nearest to each.

    `space` is the (n, d) vectors of the tracks, and `weights` the (d,) weights of their columns.
    `present` is the time of the latest play, whether or not its track is in the pool. Stars raise a
    track, and disliked ones are left out. Where too few are forgotten, those played longest ago
    make up the number. With no recent rows the choice is random, and each nearest row is -1.
    """
    rng = np.random.default_rng(seed)
    pool = pool.without_unknowns()
    recent = np.asarray(recent_rows, np.int64)
    played = np.where(np.isin(pool.rows, recent), present + 1, record.last_played)
    record = ListeningRecord(played, record.stars).shared_by_copies(pool.recording)
    order = np.argsort(record.last_played, kind="stable")
    order = order[(earlier_occurrences(pool.recording[order]) == 0) & ~record.disliked[order]]
    order = order[: max(int(record.forgotten(present)[order].sum()), limit.expected_count(pool))]
    pool = pool.take(order)

    scores = rng.gumbel(0, _SCORE_NOISE, len(pool)) + _STAR_GAIN * record.liking[order]
    nearest_recent = np.full(len(space), -1, np.int64)
    if len(recent) and len(pool):
        recent_sample = rng.permutation(np.unique(recent))[:_RECENT_SAMPLE]
        cosines = cosines_to(space, weights, pool.rows, directions(space[recent_sample], weights))
        nearest = cosines.argmax(axis=1)
        nearest_recent[pool.rows] = recent_sample[nearest]
        # Cosines are taken relative to the best match of each recent track. Otherwise a recent
        # track with many close neighbours would fill the whole playlist.
        scores += cosines[np.arange(len(pool)), nearest] - cosines.max(axis=0)[nearest]
        order = np.argsort(-scores)
        repeats = np.minimum(earlier_occurrences(nearest[order]), limit.expected_count(pool))
        scores[order] -= _SAME_RECENT_COST * repeats
    rows = spread_artists(pool, scores, limit)
    return rows, nearest_recent[rows]
