"""Agglomerative clustering under must-link-before constraints, as in the hierarchy paper."""

import numpy as np

from ..corpus import Floats, Ints


def agglomerate(points: Floats, mass: Floats, triples: Ints, k: int) -> Ints:
    """Return labels for the k clusters left by merging (n, d) weighted points, two at a time.

    Each merge is the closest of those that violate the fewest triples. The paper leaves the
    linkage open; Ward's is used, since it gives groups of a similar size. Time is cubic in n.
    """
    mass = mass.astype(np.float64)
    products = points.astype(np.float64) @ points.T
    squared = np.diag(products)[:, None] + np.diag(products) - 2 * products
    cost = squared * np.outer(mass, mass) / np.add.outer(mass, mass)
    np.fill_diagonal(cost, np.inf)
    labels = np.arange(len(points))
    for _ in range(len(points) - k):
        allowed = cost
        if len(triples):
            broken = np.where(np.isinf(cost), np.inf, violations(labels, triples))
            allowed = np.where(broken == broken.min(), cost, np.inf)
        kept, gone = divmod(int(allowed.argmin()), len(points))
        labels[labels == gone] = kept
        # The update of Lance and Williams. Clusters that are gone stay at infinity.
        merged = (mass + mass[kept]) * cost[kept] + (mass + mass[gone]) * cost[gone]
        merged = (merged - mass * cost[kept, gone]) / (mass + mass[kept] + mass[gone])
        cost[kept] = cost[:, kept] = merged
        cost[gone] = cost[:, gone] = np.inf
        mass[kept] += mass[gone]
    return np.unique(labels, return_inverse=True)[1]


def violations(labels: Ints, triples: Ints) -> Ints:
    """Count, for each pair of clusters, the triples (x, y, z) that merging them would violate.

    That happens when z joins x or y before those two have joined each other.
    """
    size = len(labels)
    x, y, z = labels[triples].T
    undecided = (x != y) & (z != x) & (z != y)
    cells = np.concatenate([(x * size + z)[undecided], (y * size + z)[undecided]])
    counts = np.bincount(cells, minlength=size * size).reshape(size, size)
    return counts + counts.T
