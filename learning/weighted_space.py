"""A view's vectors seen as unit directions, without ever holding a second copy of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from .corpus import Floats, Ints
from .similarity import TINY, directions, lengths


def totals(vectors: Floats, rows: Ints, labels: Ints, count: int, mass: Floats) -> Floats:
    """Return the (count, d) sums of `mass * vectors[rows]`, label by label."""
    picker = csr_array((mass.astype(vectors.dtype), (labels, rows)), shape=(count, len(vectors)))
    return np.asarray(picker @ np.asarray(vectors))


@dataclass(frozen=True, eq=False)
class WeightedSpace:
    """Rows of `space` under column `weights`, such that dot products are weighted cosines."""

    space: Floats
    weights: Floats

    @cached_property
    def lengths(self) -> Floats:
        return np.maximum(lengths(self.space, self.weights), TINY)

    def points(self, rows: Ints) -> Floats:
        return directions(self.space[rows], self.weights)

    def sums(self, rows: Ints, labels: Ints, count: int, mass: Floats | float = 1.0) -> Floats:
        """Return the (count, d) sums of the rows' points, label by label."""
        sums = totals(self.space, rows, labels, count, mass / self.lengths[rows])
        sums *= np.sqrt(self.weights, dtype=np.float32)
        return sums

    def cosines(self, points: Floats) -> Floats:
        """Return the (n, p) similarities of every row to p points."""
        query = (points * np.sqrt(self.weights)).astype(np.float32)
        return np.asarray(self.space) @ query.T / self.lengths[:, None]
