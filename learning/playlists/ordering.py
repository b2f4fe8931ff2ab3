"""Choosing and ordering the tracks of a playlist. Needs numpy alone.

`space` is (n, d) and `weights` (d,), as in `neighbours`. Every other array has one value for each
candidate of the pool, and every function returns rows of the space, in playing order.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..corpus import Floats, Ints, Rows
from ..similarity import TINY, blocks, directions, lengths, unit_length
from .selection import Limit, Pool, occurrences, spread_artists

_REPEAT_COST = 0.1  # of cosine, for following a track with one by the same artist

_PATH_CANDIDATES = 2000  # enough to hold the stepping stones, few enough to search at each step
_PATH_SWEEPS = 3  # a path hardly changes after these

_TEMPO_STEP = 0.08  # the range of a turntable's pitch fader
_TEMPO_COST = 4.0  # of cosine for each unit of tempo change, so 2.5% weighs like a repeated artist
_MIX_CHOICES = 32  # best-scoring tracks that mix, among which the sound decides
_MIX_STARTS = 6  # first tracks to try, where none is given
_MIX_RETREATS = 60  # steps back from dead ends, for each first track

_FORGOTTEN_SECONDS = 90 * 86_400  # a season without a play
_TASTES = 32  # recent tracks that stand for what is played now
_TASTE_COST = 0.02  # of cosine, for each track that one recent track has already brought
_CHANCE = 0.03  # of cosine: reorders near equals, and lets nothing unlike them in


def smooth_path(
    space: Floats, weights: Floats, pool: Pool, start: int, end: int, limit: Limit
) -> Ints:
    """Return a way from row `start` to row `end`, both included, in even steps of sound.

    With both ends in the pool, their recordings are not repeated and their durations count.
    """
    pool = pool.completed()
    ends = np.isin(pool.rows, (start, end))
    spent = float(pool.duration[ends].sum())
    pool = pool.take(np.flatnonzero(~np.isin(pool.recording, pool.recording[ends])))
    pool = pool.take(np.flatnonzero(occurrences(pool.recording) == 0))
    count = min(len(pool), Limit(None, limit.seconds).expected(pool))
    count = count if limit.count is None else min(count, limit.count - 2)
    if count < 1 or start == end:
        return np.array([start] if start == end else [start, end], np.int64)

    first, last = directions(space[[start, end]], weights)
    near = _cosines(space, weights, pool.rows, _between(first, last, 7)).max(axis=1)
    pool = pool.take(np.argsort(-near)[: max(_PATH_CANDIDATES, 2 * count)])
    points = directions(space[pool.rows], weights)
    way: list[int] = []
    for waypoint in _between(first, last, count):
        fit = points @ waypoint
        fit[way] = -np.inf
        way.append(int(fit.argmax()))
    way.sort(key=lambda place: float(points[place] @ (last - first)))
    for _ in range(_PATH_SWEEPS):
        _relax(way, points, pool.artist, first, last)
    while way and not limit.allows(len(way) + 2, spent + float(pool.duration[way].sum())):
        stops = np.vstack([first, points[way], last])
        del way[int(np.sum(stops[:-2] * stops[2:], axis=1).argmax())]  # the least missed
    return np.array([start, *pool.rows[way], end], np.int64)


def dj_set(
    space: Floats,
    weights: Floats,
    pool: Pool,
    scores: Floats,
    bpm: Floats,
    keys: Ints,
    compatible: NDArray[np.bool_],
    limit: Limit,
    start: int | None = None,
) -> Ints:
    """Return well-scoring rows of which each mixes into the next, from row `start` if it is given.

    `keys` index the (24, 24) `compatible`. Tracks without a tempo (NaN) or a key (negative) are
    left out, even as `start`. The set ends early rather than clash or leap in tempo.
    """
    scores = np.where(pool.rows == start, np.nan_to_num(scores, neginf=0), scores)
    usable = np.flatnonzero((bpm > 0) & (keys >= 0) & np.isfinite(scores))
    usable = usable[np.argsort(bpm[usable], kind="stable")]
    pool, scores, keys = pool.completed().take(usable), scores[usable], keys[usable]
    tempo, step = np.log(bpm[usable]), np.float32(np.log1p(_TEMPO_STEP))
    wanted = limit.expected(pool)

    def followers(mix: list[int]) -> list[int]:
        """Return the tracks that may come next, best last."""
        last = mix[-1]
        low, high = np.searchsorted(tempo, np.array([tempo[last] - step, tempo[last] + step]))
        places = low + np.flatnonzero(compatible[keys[last]][keys[low:high]])
        places = places[~np.isin(pool.recording[places], pool.recording[mix])]
        if limit.seconds is not None:
            places = places[pool.duration[places] <= limit.seconds - pool.duration[mix].sum()]
        if len(places) > _MIX_CHOICES:
            places = places[np.argpartition(-scores[places], _MIX_CHOICES)[:_MIX_CHOICES]]
        points = directions(space[pool.rows[np.append(places, last)]], weights)
        fit = scores[places] + points[:-1] @ points[-1]
        fit -= _TEMPO_COST * np.abs(tempo[places] - tempo[last])
        fit -= _REPEAT_COST * np.sum(pool.artist[places, None] == pool.artist[mix], axis=1)
        fit -= 2 * _REPEAT_COST * (pool.artist[places] == pool.artist[last])
        return [int(place) for place in places[np.argsort(fit)]]

    firsts = np.flatnonzero(pool.rows == start)
    if not len(firsts):
        firsts = np.flatnonzero(pool.duration <= (limit.seconds or np.inf))
        firsts = firsts[np.argsort(-scores[firsts], kind="stable")[:_MIX_STARTS]]
    best: list[int] = []
    for first in firsts:
        if len(best) < wanted:
            best = max(best, _longest_chain(int(first), followers, wanted), key=len)
    return pool.rows[best]


def forgotten_tracks(
    space: Floats,
    weights: Floats,
    pool: Pool,
    last_played: Floats,
    recent_rows: Rows,
    limit: Limit,
    seed: int,
) -> tuple[Ints, Ints]:
    """Return forgotten rows that are like the recent ones, and for each the one that it is like.

    `last_played` is in Unix seconds, and 0 or NaN for never; its latest is taken as the present.
    Where too few are forgotten, those played longest ago make up the number. With no recent rows
    the choice is by chance, and each is like -1.
    """
    random = np.random.default_rng(seed)
    pool = pool.completed()
    recent = np.asarray(recent_rows, np.int64)
    played = np.nan_to_num(np.asarray(last_played, np.float64))
    present = played.max(initial=0)
    played[np.isin(pool.rows, recent)] = present + 1
    # A recording is as fresh as the latest play of any of its copies.
    order = np.argsort(-played, kind="stable")
    order = order[occurrences(pool.recording[order]) == 0][::-1]
    forgotten = np.sum(played[order] <= max(0, present - _FORGOTTEN_SECONDS))
    pool = pool.take(order[: max(int(forgotten), limit.expected(pool))])

    scores = random.gumbel(0, _CHANCE, len(pool)).astype(np.float32)
    like = np.full(len(space), -1, np.int64)
    if len(recent) and len(pool):
        tastes = random.permutation(np.unique(recent))[:_TASTES]
        cosines = _cosines(space, weights, pool.rows, directions(space[tastes], weights))
        nearest = cosines.argmax(axis=1)
        like[pool.rows] = tastes[nearest]
        # Each taste is measured against its own best match, or a crowded one would take all.
        scores += cosines[np.arange(len(pool)), nearest] - cosines.max(axis=0)[nearest]
        order = np.argsort(-scores)
        scores[order] -= _TASTE_COST * np.minimum(occurrences(nearest[order]), limit.expected(pool))
    rows = spread_artists(pool, scores, limit)
    return rows, like[rows]


def _cosines(space: Floats, weights: Floats, rows: Ints, targets: Floats) -> Floats:
    """Return the (rows, targets) weighted cosines, where `targets` are directions."""
    scaled = (targets * np.sqrt(weights, dtype=np.float32)).T
    cosines = np.empty((len(rows), len(targets)), np.float32)
    for block in blocks(len(rows), 16 * space.shape[1]):
        vectors = np.asarray(space)[rows[block]]
        cosines[block] = vectors @ scaled / np.maximum(lengths(vectors, weights), TINY)[:, None]
    return cosines


def _between(first: Floats, last: Floats, count: int) -> Floats:
    shares = np.linspace(0, 1, count + 2, dtype=np.float32)[1:-1, None]
    return unit_length((1 - shares) * first + shares * last)


def _relax(way: list[int], points: Floats, artist: Ints, first: Floats, last: Floats) -> None:
    """Replace each stop by the free candidate that best bridges its two neighbours."""
    for step in range(len(way)):
        before = points[way[step - 1]] if step else first
        after = points[way[step + 1]] if step + 1 < len(way) else last
        # Squared, so that two even steps cost less than a short one and a leap.
        cost = np.hypot(1 - points @ before, 1 - points @ after)
        for neighbour in way[max(0, step - 1) : step] + way[step + 1 : step + 2]:
            cost += _REPEAT_COST * (artist == artist[neighbour])
        cost[way[:step] + way[step + 1 :]] = np.inf
        way[step] = int(cost.argmin())


def _longest_chain(
    first: int, followers: Callable[[list[int]], list[int]], wanted: int
) -> list[int]:
    """Search depth first for a chain of the wanted length, and settle for the longest found."""
    chain, best = [first], [first]
    choices = [followers(chain)]
    retreats = 0
    while choices and len(best) < wanted and retreats < _MIX_RETREATS:
        if choices[-1]:
            chain.append(choices[-1].pop())
            choices.append(followers(chain))
            best = max(best, chain.copy(), key=len)
        else:
            del chain[-1], choices[-1]
            retreats += 1
    return best
