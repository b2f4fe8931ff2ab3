"""Bisecting k-means under must-link-before constraints: the hierarchy paper's divisive method."""

import numpy as np

from ..constraints import Linkage
from ..corpus import Floats, Ints
from ..weighted_space import totals

ROUNDS = 8  # of Lloyd's algorithm; started on the principal axis, it has settled by then
POWER_STEPS = 4  # towards that axis


def bisect(points: Floats, mass: Floats, triples: Ints, k: int, rng: np.random.Generator) -> Ints:
    """Return labels for k clusters of (n, d) weighted points, made by halving the heaviest.

    While all of a triple (x, y, z) share a cluster, x and y stay on one side, so z leaves first.
    Where triples contradict each other, those listed first win.
    """
    labels = np.zeros(len(points), np.int64)
    for label in range(1, min(k, len(points))):
        divisible = np.bincount(labels) > 1
        inside = labels == np.argmax(np.bincount(labels, mass) * divisible)
        rows = np.flatnonzero(inside)
        pairs = np.searchsorted(rows, triples[inside[triples].all(axis=1), :2])
        labels[rows[_halve(points[rows], mass[rows], pairs, rng)]] = label
    return labels


def lloyd(points: Floats, mass: Floats, labels: Ints) -> Ints:
    """Improve clusters by k-means, stopping before one would be left empty."""
    k = int(labels.max()) + 1
    for _ in range(ROUNDS):
        nearer = nearest_centre(points, centres(points, mass, labels))
        if np.array_equal(nearer, labels) or not np.bincount(nearer, minlength=k).all():
            break
        labels = nearer
    return labels


def masses(mass: Floats, labels: Ints) -> Floats:
    return np.bincount(labels, mass).astype(np.float32)


def centres(points: Floats, mass: Floats, labels: Ints) -> Floats:
    """Return the weighted mean of each cluster."""
    share = mass / masses(mass, labels)[labels]
    return totals(points, np.arange(len(points)), labels, int(labels.max()) + 1, share)


def nearest_centre(points: Floats, centres: Floats) -> Ints:
    nearest: Ints = np.argmax(points @ centres.T - np.square(centres).sum(axis=1) / 2, axis=1)
    return nearest


def _halve(points: Floats, mass: Floats, pairs: Ints, rng: np.random.Generator) -> Ints:
    """Return the positions on one side of a two-way split that keeps each pair on one side."""
    if len(pairs):
        linked, parts = Linkage(), len(points)
        for first, second in pairs.tolist():
            if parts > 2 and linked.leader(first) != linked.leader(second):
                linked.join(first, second)
                parts -= 1
        atom = np.unique([linked.leader(i) for i in range(len(points))], return_inverse=True)[1]
        side = _halve(centres(points, mass, atom), masses(mass, atom), pairs[:0], rng)
        return np.flatnonzero(np.isin(atom, side))
    mass = (mass / mass.sum()).astype(np.float32)
    points = points - mass @ points
    axis = rng.standard_normal(points.shape[1], np.float32)
    for _ in range(POWER_STEPS):
        axis = (mass * (points @ axis)) @ points
        axis /= np.linalg.norm(axis) or 1
    side_of = points @ axis > 0
    for _ in range(ROUNDS):
        if side_of.all() or not side_of.any():
            return np.arange(len(points) // 2)
        near, far = (np.dot(mass * s, points) / (mass @ s) for s in (side_of, ~side_of))
        before, side_of = side_of, points @ (near - far) > (near @ near - far @ far) / 2
        if np.array_equal(before, side_of):
            break
    return np.flatnonzero(before)
