"""Fits the mood: a kernel logistic regression on the labelled quadrants."""

import numpy as np
from scipy.linalg import block_diag
from sklearn.linear_model import LogisticRegression

from tunetree.audio.arrays import unit
from tunetree.audio.estimates.mood import QUADRANTS, likeness
from tunetree.audio.facets import DEFAULT_FACETS
from tunetree.audio.features.standardisation import side_by_side
from tunetree.audio.models import Layer

# Harmony and rhythm tell more of mood than they do of genre.
SHARES = {
    "style": 0.5,
    "timbre": 0.1,
    "rhythm": 0.15,
    "harmony": 0.17,
    "dynamics": 0.05,
    "wavelet texture": 0.03,
}
# What a variation of a clip counts for, beside the clip itself.
VARIED_WEIGHT = 0.2
# The inverse strength of the penalty on the weights.
FREEDOM = 6


def _inverse_root(matrix, power):
    """Return a symmetric `matrix` to the negative `power`."""
    values, axes = np.linalg.eigh(matrix.astype(float))
    return (axes * (values + 1e-4) ** -power) @ axes.T


def _half_whitening(rows, share):
    """Return the map that halves the lead of the main axes, and leaves a variance of `share`."""
    matrix = _inverse_root(np.cov(rows.T), 1 / 4)
    return matrix * np.sqrt(share / (rows @ matrix).var(axis=0).sum())


def fit_mood(examples, vectors):
    """Return the mood's layers. `vectors` holds each facet, with a row for each of `examples`."""
    plain = np.array([each.source.clip is not None and not each.take for each in examples])
    labelled = np.array([each.source.kind == "moods" and not each.is_mixed for each in examples])
    matrix = block_diag(
        *(_half_whitening(vectors[facet][plain], SHARES[facet]) for facet in DEFAULT_FACETS)
    )
    space = Layer(matrix, np.zeros(len(matrix)))
    facets = side_by_side(vectors)
    landmarks = facets[plain & labelled]
    layers = {
        "mood.space": space,
        "mood.clips": Layer(unit(space(landmarks)).T, -np.ones(len(landmarks))),
    }
    # In these coordinates a plain penalty on the weights is the kernel's own (Nyström).
    coordinates = _inverse_root(likeness(landmarks, layers), 1 / 2)
    model = LogisticRegression(C=FREEDOM, max_iter=1000).fit(
        likeness(facets[labelled], layers) @ coordinates,
        [
            list(QUADRANTS).index(examples[row].source.clip.label)
            for row in np.flatnonzero(labelled)
        ],
        sample_weight=np.where(plain, 1, VARIED_WEIGHT)[labelled],
    )
    return layers | {"mood.score": Layer(coordinates @ model.coef_.T, model.intercept_)}
