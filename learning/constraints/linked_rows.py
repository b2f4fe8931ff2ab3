"""The connected components of rows that answers link together."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..corpus import Ints

if TYPE_CHECKING:
    from scipy.cluster.hierarchy import DisjointSet


class LinkedRows:
    """Disjoint sets (union–find) of rows, in which a row that was never linked is a set by itself.

    The first two rows of each of `pairs` are linked at the start.
    """

    def __init__(self, pairs: Iterable[Sequence[int]] = ()) -> None:
        # Every linked row is a key, but only the entry of a set's root is kept up to date.
        self._representative: dict[int, int] = {}
        for pair in pairs:
            self.link(pair[0], pair[1])

    @cached_property
    def _sets(self) -> "DisjointSet[int]":
        # This import loads scipy.linalg, about 16 MB that a library without answers never needs.
        from scipy.cluster.hierarchy import DisjointSet

        return DisjointSet()

    def representative(self, row: int) -> int:
        """Return the row that identifies the set of `row`. It is the same for all members."""
        return self._representative[self._sets[row]] if row in self._representative else row

    def component(self, row: int) -> set[int]:
        """Return all the rows in the set of `row`, itself included."""
        return self._sets.subset(row) if row in self._representative else {row}

    def labels(self, count: int) -> Ints:
        """Return a label from 0 for each of the rows 0 to count - 1, equal within each set."""
        representatives = [self.representative(row) for row in range(count)]
        return np.unique(representatives, return_inverse=True)[1]

    def link(self, first: int, second: int) -> None:
        """Merge the sets of two rows.

        The result has the representative of the larger set, or of the second if they are equal in
        size. Clustering orders the sets by representative, so its results depend on this rule.
        """
        sets = self._sets
        for row in (first, second):
            if row not in self._representative:
                self._representative[row] = row
                sets.add(row)
        larger = first if sets.subset_size(first) > sets.subset_size(second) else second
        representative = self.representative(larger)
        sets.merge(first, second)
        self._representative[sets[first]] = representative
