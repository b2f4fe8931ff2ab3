"""Fitting the standardisation and the principal component analysis of each facet."""

import numpy as np
from scipy.fft import dct

from tunetree.audio.facets import FACET_WIDTHS
from tunetree.audio.features.standardisation import MEASURED_FACETS, standardised
from tunetree.audio.models import Layer

# These are the shares of the variance given to the two MusiCNN models. The first gets more, because
# its Million Song Dataset is more like people's libraries.
TEACHER_SHARES = (0.6, 0.4)


def _standardiser(rows):
    scale = 1 / (rows.std(axis=0) + 1e-3)
    return Layer(scale, -rows.mean(axis=0) * scale)


def _principal_axes(rows, width):
    """Return the map onto the first `width` principal axes, at a mean square of 1."""
    centre = rows.mean(axis=0)
    axes = np.linalg.eigh(np.cov(rows.T))[1][:, : -width - 1 : -1]
    # A rotation that mixes them makes all the columns vary alike, and changes no distance.
    axes = dct(axes / ((rows - centre) @ axes).std(), 4, norm="ortho").astype(np.float32)
    return Layer(axes, -centre @ axes)


def stacked_features(examples):
    """Return each measured facet's raw features, a row for each example."""
    return {
        name: np.array([example.features[name] for example in examples]) for name in MEASURED_FACETS
    }


def fit_basis(typical):
    """Return the layer that reduces MusiCNN's embeddings to the style network's targets.

    It is fitted on `typical`, which are unaugmented examples of ordinary music.
    """
    embeddings = np.array([example.embeddings.mean(axis=0) for example in typical])
    scale = _standardiser(embeddings)
    shares = np.sqrt(np.repeat(TEACHER_SHARES, embeddings.shape[1] // 2), dtype=np.float32)
    axes = _principal_axes(scale(embeddings) * shares, FACET_WIDTHS["style"])
    return Layer((scale.weights * shares)[:, None] * axes.weights, axes(scale.bias * shares))


def fit_measured_facets(typical):
    """Return the layers that standardise and reduce every facet but style."""
    features = stacked_features(typical)
    layers = {f"{name}.scale": _standardiser(rows) for name, rows in features.items()}
    for name, rows in standardised(features, layers).items():
        layers[f"{name}.reduce"] = _principal_axes(rows, FACET_WIDTHS[name])
    return layers
