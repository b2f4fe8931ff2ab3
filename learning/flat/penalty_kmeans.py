"""The k-means paper's method: k-means with a penalty for each broken pair (its Figure 1)."""

from collections import defaultdict

import numpy as np

from ..clustering import centres as means_of
from ..clustering import nearest_centre
from ..corpus import Floats, Ints
from ..weighted_space import totals
from .pairs import Pairs

NOISE = -1
NOISE_DISTANCE = 2.0  # times the mean squared distance to a centroid, beyond which a row is noise
MOST_ROUNDS = 30  # it usually stops by itself after ten or twenty


def penalised_kmeans(
    points: Floats, pairs: Pairs, k: int, rng: np.random.Generator, *, noise: bool
) -> tuple[Ints, Floats]:
    """Return labels and (k, d) centroids that lower the objective CE to a local minimum.

    With `noise`, an unconstrained row that would cost more than a fixed price is labelled NOISE,
    and moves no centroid.
    """
    centres = start(points, pairs, k, rng)
    labels = nearest_centre(points, centres)
    for round_ in range(MOST_ROUNDS):
        before, labels = labels, nearest_centre(points, centres)
        if noise:
            cost = np.square(points - centres[labels]).sum(axis=1)
            outlying = cost > NOISE_DISTANCE * cost.mean()
            outlying[pairs.rows] = False
            labels[outlying] = NOISE
        labels[pairs.rows] = before[pairs.rows]
        assign_pairs(points, pairs, labels, centres)
        if round_ and np.array_equal(before, labels):
            break
        centres = update(points, pairs, labels, centres)
    return labels, centres


def start(points: Floats, pairs: Pairs, k: int, rng: np.random.Generator) -> Floats:
    """Return k neighbourhoods' centroids by weighted farthest-first, or all and random rows."""
    rows = np.unique(pairs.rows)
    if not len(rows):
        return points[rng.choice(len(points), k, replace=False)]
    label = np.unique(pairs.neighbourhoods(len(points))[rows], return_inverse=True)[1]
    means, size = means_of(points[rows], np.ones(len(rows)), label), np.bincount(label)
    if len(means) < k:
        return np.vstack([means, points[rng.choice(len(points), k - len(means), replace=False)]])
    chosen, gap = [int(size.argmax())], np.full(len(means), np.inf)
    while len(chosen) < k:
        gap = np.minimum(gap, np.linalg.norm(means - means[chosen[-1]], axis=1))
        chosen.append(int(np.argmax(gap * size)))
    return means[chosen]


def _squared(points: Floats, centres: Floats) -> Floats:
    lengths = np.square(points).sum(axis=-1)[..., None] + np.square(centres).sum(axis=1)
    return np.asarray(np.maximum(lengths - 2 * points @ centres.T, 0))


def _next_closest(distances: Floats) -> Ints:
    """From (m, 2, k) distances, return by pair and cluster the nearest other to either row."""
    order = np.argsort(distances.min(axis=1), axis=1)
    clusters = np.arange(distances.shape[2])
    return np.where(
        clusters == order[:, :1], order[:, min(1, len(clusters) - 1), None], order[:, :1]
    )


def _tensions(points: Floats, pairs: Pairs, labels: Ints, centres: Floats) -> tuple[Ints, Ints]:
    """Return the two centroids whose squared distance each broken pair costs (equations 5, 6)."""
    first, second = labels[pairs.rows].T
    other = _next_closest(_squared(points[pairs.rows], centres))[np.arange(len(first)), first]
    broken = (first == second) != pairs.together
    return first[broken], np.where(pairs.together, second, other)[broken]


def objective(points: Floats, pairs: Pairs, labels: Ints, centres: Floats) -> float:
    """Return CE of equation 2, without the fixed price of the noise."""
    first, second = _tensions(points, pairs, labels, centres)
    error = np.square(points - centres[labels])[labels != NOISE].sum()
    return float(error + np.square(centres[first] - centres[second]).sum()) / 2


def assign_pairs(points: Floats, pairs: Pairs, labels: Ints, centres: Floats) -> None:
    """Give each pair in turn the best of its k × k assignments, with all other rows held."""
    distances, between = _squared(points[pairs.rows], centres), _squared(centres, centres)
    clusters = np.arange(len(centres))
    if_joined = between[clusters, _next_closest(distances)]
    partners: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for pair, (a, b) in enumerate(pairs.rows.tolist()):
        partners[a].append((pair, b))
        partners[b].append((pair, a))
    for pair, rows in enumerate(pairs.rows.tolist()):
        cost = distances[pair].copy()
        for side, row in enumerate(rows):
            for other, partner in partners[row]:
                at = labels[partner]
                if other != pair and pairs.together[other]:
                    cost[side] += between[at]
                elif other != pair:
                    cost[side, at] += if_joined[other, at]
        joint = cost[0, :, None] + cost[1]
        joint += between if pairs.together[pair] else np.diag(if_joined[pair])
        labels[rows] = divmod(int(joint.argmin()), len(centres))


def update(points: Floats, pairs: Pairs, labels: Ints, centres: Floats) -> Floats:
    """Return the centroids at which every derivative of CE is zero.

    Each broken pair is a spring between two centroids, so this is a linear system.
    """
    rows, k = np.flatnonzero(labels != NOISE), len(centres)
    size = np.bincount(labels[rows], minlength=k)
    sums = totals(points, rows, labels[rows], k, np.ones(len(rows)))
    sums[size == 0] = centres[size == 0]
    springs = np.zeros((k, k))
    np.add.at(springs, _tensions(points, pairs, labels, centres), 1)
    springs += springs.T
    system = np.diag(np.maximum(size, 1) + springs.sum(axis=1)) - springs
    return np.linalg.solve(system, sums).astype(points.dtype)
