"""Playlists on made-up spaces, where the right answer is known."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tunetree.learning.playlists import (
    CandidatePool,
    ListeningRecord,
    PlaylistLimit,
    forgotten_tracks,
    smooth_path,
    spread_artists,
)

DAY = 86_400


def unrated(last_played):
    return ListeningRecord(last_played, np.zeros(len(last_played)))


def pool_of(count, **columns):
    """Return a pool whose rows differ from their positions, so that confusing the two fails."""
    rows = np.arange(count)[::-1]
    plain = CandidatePool(rows, rows, rows, np.full(count, 200.0))
    return replace(plain, **{name: np.array(values) for name, values in columns.items()})


def circle(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def test_the_best_come_first_and_a_recording_only_once():
    pool = pool_of(5, recording=[0, 0, 1, -1, -1])
    scores = np.array([0.8, 0.9, -np.inf, 0.5, 0.7])
    assert spread_artists(pool, scores, PlaylistLimit()).tolist() == [3, 0, 1]


def test_one_artist_does_not_take_over_but_fills_up_when_there_is_no_other():
    pool = pool_of(40, artist=[0] * 20 + list(range(1, 21)))
    scores = np.repeat([0.99, 0.2], 20)
    assert np.sum(spread_artists(pool, scores, PlaylistLimit(12)) >= 20) == 3
    assert len(spread_artists(pool, scores, PlaylistLimit(35))) == 35


def test_a_track_too_long_for_the_time_left_is_skipped_for_a_shorter():
    pool = pool_of(4, duration=[300, 400, 250, 100])
    assert spread_artists(pool, np.array([4.0, 3, 2, 1]), PlaylistLimit(seconds=600)).tolist() == [
        3,
        1,
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=20))
def test_no_artist_follows_itself_more_often_than_it_must(artists):
    pool = pool_of(len(artists), rows=range(len(artists)), artist=artists)
    rows = spread_artists(pool, -np.arange(len(artists), dtype=float), PlaylistLimit())
    assert sorted(rows) == list(range(len(artists)))
    unavoidable = max(0, 2 * max(Counter(artists).values()) - len(artists) - 1)
    assert sum(artists[a] == artists[b] for a, b in pairwise(rows)) == unavoidable


def test_a_path_moves_in_even_steps_from_one_end_to_the_other():
    angles = np.linspace(-3, 3, 301)
    rows = smooth_path(circle(angles), np.ones(2), pool_of(301), 100, 200, PlaylistLimit(11))
    assert (len(rows), rows[0], rows[-1]) == (11, 100, 200)
    assert np.all((np.diff(rows) >= 7) & (np.diff(rows) <= 13))


def test_a_path_follows_the_weights_and_keeps_to_the_time():
    angles = np.linspace(0, 2, 101)
    noise = np.random.default_rng(0).normal(0, 9, (101, 5))
    space = np.hstack([circle(angles), noise]).astype(np.float32)
    rows = smooth_path(
        space, np.array([1, 1, 0, 0, 0, 0, 0.0]), pool_of(101), 0, 100, PlaylistLimit(seconds=1300)
    )
    assert len(rows) == 6
    assert np.all(np.diff(rows) > 0)


def test_a_path_repeats_no_recording_not_even_of_its_ends():
    pool = pool_of(8, rows=range(8), recording=[0, 0, 1, 1, 2, 2, 3, 3])
    rows = smooth_path(circle(np.linspace(0, 1, 8)), np.ones(2), pool, 0, 7, PlaylistLimit(8))
    assert (rows // 2).tolist() == [0, 1, 2, 3]


def test_a_path_spreads_its_artists_though_one_lies_nearest():
    angles = np.linspace(0, 1, 60)
    space = np.column_stack([circle(angles), np.arange(60) % 2 * 0.6]).astype(np.float32)
    artists = [n if n % 2 else 0 for n in range(60)]
    pool = pool_of(60, rows=range(60), artist=artists)
    rows = smooth_path(space, np.ones(3), pool, 0, 58, PlaylistLimit(9))
    assert all(artists[a] != artists[b] for a, b in pairwise(rows))
    assert sum(artists[row] == 0 for row in rows) <= 3


def test_rediscovery_serves_each_taste_and_not_their_average():
    taste = np.arange(300) // 100  # The second lies midway between the two that are played.
    space = circle(taste * 1.2 + np.random.default_rng(0).normal(0, 0.05, 300))
    played = np.where(np.arange(300) % 2, 1000 * DAY, 0.0)
    played[::4] = 500 * DAY
    pool = pool_of(300)

    def offer(seed):
        return forgotten_tracks(
            space,
            np.ones(2),
            pool,
            unrated(played[pool.rows]),
            [1, 3, 201],
            played.max(),
            PlaylistLimit(20),
            seed,
        )

    rows, nearest_recent = offer(1)
    assert len(rows) == 20
    assert np.all(rows % 2 == 0)
    assert np.array_equal(taste[rows], taste[nearest_recent])
    assert min(np.sum(taste[rows] == 0), np.sum(taste[rows] == 2)) >= 5
    assert np.array_equal(offer(1)[0], rows)
    assert len(set(offer(2)[0]) - set(rows)) >= 10


def test_when_nothing_is_forgotten_those_played_longest_ago_are_offered():
    pool = pool_of(10, rows=range(10), recording=[9, *range(1, 10)])
    played = 1000 * DAY + np.arange(10.0)
    rows, _ = forgotten_tracks(
        circle(np.zeros(10)), np.ones(2), pool, unrated(played), [9], played[9], PlaylistLimit(3), 0
    )
    assert sorted(rows) == [1, 2, 3]


def test_a_favourite_is_rediscovered_first_and_a_disliked_track_never():
    space, pool = circle(np.linspace(0, 0.8, 20)), pool_of(20, rows=range(20))
    stars = np.zeros(20)
    stars[[1, 19]] = 1, 5
    record = ListeningRecord(np.zeros(20), stars)
    rows, _ = forgotten_tracks(space, np.ones(2), pool, record, [0], 0, PlaylistLimit(20), 0)
    assert (rows[0], len(rows), 1 in rows) == (19, 19, False)


def test_an_empty_pool_gives_empty_playlists():
    space, weights, pool, none = circle(np.arange(2)), np.ones(2), pool_of(0), np.zeros(0)
    limit = PlaylistLimit(5, 600)
    assert not len(spread_artists(pool, none, limit))
    assert smooth_path(space, weights, pool, 0, 1, limit).tolist() == [0, 1]
    assert not len(forgotten_tracks(space, weights, pool, unrated(none), [0], 0, limit, 0)[0])
