"""The ways to divide one group by sound: the replaceable clustering step of the pipeline."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..corpus import Floats, Ints
from .agglomeration import agglomerate
from .kmeans import bisect, centres, lloyd, masses

# (points, mass, triples, k, rng) -> a label for each point
Splitter: TypeAlias = Callable[[Floats, Floats, Ints, int, np.random.Generator], Ints]

MOST_AGGLOMERATED = 300  # tracks or centroids, since the time is cubic
FINE_PIECES = 8  # centroids for each group wanted, where they stand in for the paper's tracks
PIECES_A_GROUP = 3  # centroids to merge for each group wanted; more are slower and no tighter


def agglomerative(
    points: Floats, mass: Floats, triples: Ints, k: int, rng: np.random.Generator
) -> Ints:
    """Merge the tracks themselves, or centroids from bisecting k-means if they are many."""
    if len(points) <= MOST_AGGLOMERATED:
        return agglomerate(points, mass, triples, k)
    return _merge_pieces(
        points, mass, triples, k, bisect(points, mass, triples, FINE_PIECES * k, rng)
    )


def polished(points: Floats, mass: Floats, triples: Ints, k: int, rng: np.random.Generator) -> Ints:
    """Merge a few centroids, then let k-means mend the borders of the unconstrained tracks."""
    pieces = bisect(points, mass, triples, PIECES_A_GROUP * k, rng)
    labels = _merge_pieces(points, mass, triples, k, pieces)
    mended = lloyd(points, mass, labels).copy()
    mended[triples] = labels[triples]
    return mended if len(np.unique(mended)) == labels.max() + 1 else labels


def _merge_pieces(points: Floats, mass: Floats, triples: Ints, k: int, pieces: Ints) -> Ints:
    middles = centres(points, mass, pieces)
    return agglomerate(middles, masses(mass, pieces), pieces[triples], k)[pieces]
