"""Picking a playlist's tracks from a pool of candidates, within a limit. Needs numpy alone."""

import heapq
from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

from ..corpus import Floats, Ints

_ARTIST_SHARE = 0.25  # of a playlist, beyond which an artist comes after all others
_ARTIST_COST = 0.3  # standard deviations of score for each track that an artist already has


@dataclass(frozen=True)
class Pool:
    """The candidates: rows, ids of artist and recording (negative if unknown), and seconds."""

    rows: Ints
    artist: Ints
    recording: Ints
    duration: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints) -> "Pool":
        columns = self.rows, self.artist, self.recording
        rows, artist, recording = (column[places] for column in columns)
        return Pool(rows, artist, recording, self.duration[places])

    def completed(self) -> "Pool":
        """Return the pool with an id of its own for each unknown, and no NaN for a duration."""
        own = -1 - np.arange(len(self))
        artist, recording = (np.where(ids < 0, own, ids) for ids in (self.artist, self.recording))
        return Pool(self.rows, artist, recording, np.nan_to_num(self.duration))


@dataclass(frozen=True)
class Limit:
    """At most `count` tracks and at most `seconds` in all. None sets no limit."""

    count: int | None = None
    seconds: float | None = None

    def allows(self, count: int, seconds: float) -> bool:
        return (self.count is None or count <= self.count) and (
            self.seconds is None or seconds <= self.seconds
        )

    def expected(self, pool: Pool) -> int:
        """Return about how many of the pool's tracks fit."""
        count = len(pool) if self.count is None else min(self.count, len(pool))
        if self.seconds is None or not count:
            return count
        return min(count, int(self.seconds / max(1.0, float(np.median(pool.duration)))) + 1)


def spread_artists(pool: Pool, scores: Floats, limit: Limit) -> Ints:
    """Return the best rows by `scores`, with no recording twice and the artists spread out.

    An artist's further tracks count for less but are never barred, so the limit is filled.
    A candidate whose score is not finite is left out.
    """
    pool = pool.completed()
    order = np.argsort(-scores, kind="stable")
    order = order[np.isfinite(scores[order])]
    order = order[occurrences(pool.recording[order]) == 0]
    if not len(order):
        return pool.rows[:0]
    pool, scores = pool.take(order), scores[order]
    repeats = occurrences(pool.artist)
    excess = np.maximum(0, repeats + 1 - np.ceil(_ARTIST_SHARE * limit.expected(pool)))
    order = np.lexsort((repeats, repeats * _ARTIST_COST * scores.std() - scores, excess))
    chosen = _fill(pool.take(order), limit)
    return chosen.rows[_interleave(chosen.artist.tolist())]


def occurrences(ids: Ints) -> Ints:
    """Return for each id how often it has occurred before."""
    order = np.argsort(ids, kind="stable")
    counts = np.empty(len(ids), np.int64)
    counts[order] = np.arange(len(ids)) - np.searchsorted(ids[order], ids[order])
    return counts


def _fill(pool: Pool, limit: Limit) -> Pool:
    """Take tracks in order, passing over any that is too long for the time left."""
    places: list[int] = []
    seconds, shortest = 0.0, float(pool.duration.min())
    for place, duration in enumerate(pool.duration.tolist()):
        if limit.allows(len(places) + 1, seconds + duration):
            places.append(place)
            seconds += duration
        elif not limit.allows(len(places) + 1, seconds + shortest):
            break
    return pool.take(np.array(places, np.int64))


def _interleave(artists: list[int]) -> list[int]:
    """Return an order close to the given one in which no artist follows itself, if one exists."""
    waiting: dict[int, deque[int]] = defaultdict(deque)
    for place, artist in enumerate(artists):
        waiting[artist].append(place)
    # Both heaps keep entries that are out of date, and drop them when they come to the top.
    by_place = sorted(places[0] for places in waiting.values())
    by_count = sorted((-len(places), artist) for artist, places in waiting.items())
    order: list[int] = []
    taken = [False] * len(artists)
    held = None  # the next track of the artist just played
    while len(order) < len(artists):
        while -by_count[0][0] != len(waiting[by_count[0][1]]):
            heapq.heappop(by_count)
        most, artist = by_count[0]
        if -2 * most <= len(artists) - len(order) or waiting[artist][0] == held:
            while by_place and taken[by_place[0]]:
                heapq.heappop(by_place)
            artist = artists[heapq.heappop(by_place)] if by_place else artist
        order.append(waiting[artist].popleft())
        taken[order[-1]] = True
        heapq.heappush(by_count, (-len(waiting[artist]), artist))
        if held is not None:
            heapq.heappush(by_place, held)
        held = waiting[artist][0] if waiting[artist] else None
    return order
