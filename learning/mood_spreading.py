"""Spreading corrections of mood to the tracks that sound alike."""

import numpy as np

from .corpus import Floats, Ints
from .similarity import blocks, directions

# A correction reaches tracks whose cosine to it is above the first, and in full above the second.
REACH = (0.45, 0.7)
# How far inside its quadrant a corrected mood lies, on axes from -1 to 1.
DEPTH = 0.35


def shifts(moods: Floats, signs: Floats) -> Floats:
    """Return the (c, 2) steps that take valences and arousals into the quadrants of `signs`."""
    return np.where(moods * signs > 0, 0, signs * DEPTH - moods)


def spread(space: Floats, weights: Floats, corrected: Ints, steps: Floats, rows: Ints) -> Floats:
    """Return the (rows, 2) steps that follow from the (c, 2) `steps` of the `corrected` rows."""
    anchors = directions(space[corrected], weights)
    followed = np.zeros((len(rows), steps.shape[1]))
    for block in blocks(len(rows), space.shape[1] + len(corrected)):
        pull = np.interp(directions(space[rows[block]], weights) @ anchors.T, REACH, (0, 1))
        followed[block] = pull @ steps / np.maximum(1, pull.sum(axis=1, keepdims=True))
    return followed


def within_reach(space: Floats, weights: Floats, corrected: Ints) -> Ints:
    """Return the rows that a correction of any of these would move."""
    everyone, marks = np.arange(len(space)), np.ones((len(corrected), 1))
    return np.flatnonzero(spread(space, weights, corrected, marks, everyone))
