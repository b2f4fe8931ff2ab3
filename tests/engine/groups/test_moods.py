"""Tests of the scale on which moods are shown."""

from itertools import product

from tunetree.engine.groups import mood_at, spread_mood


def test_spreading_keeps_the_quadrant_and_the_order_of_moods():
    axis = [-1, -0.9, -0.3, -0.0006, 0, 0.0006, 0.3, 0.9, 1]
    for point in product(axis, axis):
        assert spread_mood(mood_at(*point)).name == mood_at(*point).name
    arousals = [spread_mood(mood_at(0.5, arousal)).arousal for arousal in axis]
    assert arousals == sorted(arousals)


def test_no_track_lies_at_the_edge_and_queries_use_the_coordinates_that_are_shown(stocked):
    arousal = {path: track["mood"]["arousal"] for path, track in stocked.tracks().items()}
    assert max(map(abs, arousal.values())) < 0.9
    assert set(stocked.tracks("arousal:>0.5")) == {path for path, x in arousal.items() if x > 0.5}
