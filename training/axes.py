"""Fits the axes of the facets: the directions in which typical music differs most."""

import numpy as np
from scipy.fft import dct

from tunetree.audio.facets import FACET_WIDTHS
from tunetree.audio.features.standardisation import MEASURED, standardised
from tunetree.audio.models import Layer

# Each teacher's share of the variance: the Million Song Dataset is nearer to people's libraries.
TEACHER_SHARES = (0.6, 0.4)


def _scale(rows):
    scale = 1 / (rows.std(axis=0) + 1e-3)
    return Layer(scale, -rows.mean(axis=0) * scale)


def _principal(rows, width):
    """Return the map onto the first `width` principal axes, at a mean square of 1."""
    centre = rows.mean(axis=0)
    axes = np.linalg.eigh(np.cov(rows.T))[1][:, : -width - 1 : -1]
    # A rotation that mixes them makes all the columns vary alike, and changes no distance.
    axes = dct(axes / ((rows - centre) @ axes).std(), 4, norm="ortho").astype(np.float32)
    return Layer(axes, -centre @ axes)


def stacked_features(examples):
    """Return each measured facet's raw features, a row for each example."""
    return {name: np.array([example.features[name] for example in examples]) for name in MEASURED}


def fit_basis(typical):
    """Return the map from the teachers' embeddings to the style that the network aims for."""
    embeddings = np.array([example.embeddings.mean(axis=0) for example in typical])
    scale = _scale(embeddings)
    shares = np.sqrt(np.repeat(TEACHER_SHARES, embeddings.shape[1] // 2), dtype=np.float32)
    axes = _principal(scale(embeddings) * shares, FACET_WIDTHS["style"])
    return Layer((scale.weights * shares)[:, None] * axes.weights, axes(scale.bias * shares))


def fit_measured_facets(typical):
    """Return the layers that standardise and reduce every facet but style."""
    features = stacked_features(typical)
    layers = {f"{name}.scale": _scale(rows) for name, rows in features.items()}
    for name, rows in standardised(features, layers).items():
        layers[f"{name}.reduce"] = _principal(rows, FACET_WIDTHS[name])
    return layers
