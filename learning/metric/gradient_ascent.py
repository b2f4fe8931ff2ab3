"""The hierarchy paper's metric learning: gradient ascent on each violated triple."""

import numpy as np

from ..corpus import Facet, Floats
from ..similarity import TINY

EPOCHS = 4  # times that every triple is presented
MOST_TRIPLES = 1000  # each is a step of its own, so more would only take longer
FEATURE_RATE = 10.0  # η; one step then changes a feature's weight by a few per cent
FACET_RATE = 0.02  # η for equation 6, whose gradient is about a hundred times as steep


def objective(vectors: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return sim(x, y) - sim(x, z) and its gradient in the weights, for (..., 3, d) triples.

    These are equations 3 and 5, under the weighted cosine of equation 1.
    """
    length = np.sqrt(np.square(vectors) @ weights)
    x, y, z = np.moveaxis(vectors / np.maximum(length, TINY)[..., None], -2, 0)
    near, far = ((x * y) @ weights)[..., None], ((x * z) @ weights)[..., None]
    gradient = x * (y - z) - near / 2 * (x * x + y * y) + far / 2 * (x * x + z * z)
    return (near - far)[..., 0], gradient


def facet_objective(gaps: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The same for equation 6, where `gaps` holds each facet's own sim(x, y) - sim(x, z)."""
    value = gaps @ weights / weights.sum()
    return value, (gaps - value) / weights.sum()


def feature_weights(triples: Floats, weights: Floats) -> Floats:
    """Learn a weight for each column from (t, 3, d) vectors, by equation 4.

    The starting `weights` scale the columns, so that the paper's start, all ones, is the untaught
    similarity.
    """
    scaled = triples[:MOST_TRIPLES] * np.sqrt(weights)
    learned: Floats = np.ones(len(weights), np.float32)
    for triple in [*scaled] * EPOCHS:
        value, gradient = objective(triple, learned)
        if value <= 0:
            learned = _bounded(learned, FEATURE_RATE * gradient)
    return weights * learned


def facet_weights(triples: Floats, weights: Floats, facets: tuple[Facet, ...]) -> Floats:
    """Learn a weight for each facet; the facets of `triples` must each have one length."""
    x, y, z = triples[:MOST_TRIPLES].swapaxes(0, 1)
    gaps = np.stack([(x * (y - z))[:, facet.columns].mean(axis=1) for facet in facets], axis=1)
    learned = np.array([weights[facet.columns].sum() for facet in facets])
    unit = learned.sum() / len(facets)
    learned /= unit
    for gap in [*gaps] * EPOCHS:
        value, gradient = facet_objective(gap, learned)
        if value <= 0:
            learned = _bounded(learned, FACET_RATE * gradient)
    weights = weights.copy()
    for facet, weight in zip(facets, learned, strict=True):
        weights[facet.columns] = unit * weight / facet.width
    return weights


def _bounded(weights: Floats, step: Floats) -> Floats:
    """Take a step, set negative weights to 0, and scale the rest to sum to their number."""
    moved = np.maximum(weights + step, 0)
    return moved * (len(moved) / moved.sum()) if moved.any() else weights
