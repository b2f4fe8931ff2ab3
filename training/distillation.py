"""Fits the facets: the space of the teachers' embeddings, and what predicts it from features."""

import numpy as np
import torch
from scipy.fft import dct
from torch import nn
from torch.nn import functional

from training.network import as_layer, descend
from tunetree.audio.facets import MEASURED, facet_vectors, standardised
from tunetree.audio.families import FAMILIES
from tunetree.audio.models import Layer
from tunetree.audio.style import patch_styles

WIDTHS = {family.name: family.width for family in FAMILIES}
# Each teacher's share of the variance: the Million Song Dataset is nearer to people's libraries.
TEACHER_SHARES = (0.6, 0.4)
# The network's share of the style. The features' errors differ from its own, so both count.
NETWORK_SHARE = 0.7
DENSE = 384
BATCH = 256
STEPS = 1500
RATE = 4e-3
DROPOUT = 0.3


def _scale(rows):
    scale = 1 / (rows.std(axis=0) + 1e-3)
    return Layer(scale, -rows.mean(axis=0) * scale)


def _principal(rows, width):
    """Return the map onto the first `width` principal axes, at a mean square of 1 overall."""
    centre = rows.mean(axis=0)
    axes = np.linalg.eigh(np.cov(rows.T))[1][:, : -width - 1 : -1]
    axes = (axes / ((rows - centre) @ axes).std()).astype(np.float32)
    return Layer(axes, -centre @ axes)


def _evened(layer):
    """Rotate the outputs so that all vary alike, which leaves every distance as it was."""
    return Layer(dct(layer.weights, 4, norm="ortho"), dct(layer.bias, 4, norm="ortho"))


def stacked_features(examples):
    """Return each measured facet's raw features, a row for each example."""
    return {name: np.array([example.features[name] for example in examples]) for name in MEASURED}


def teacher_embeddings(examples):
    return np.array([example.embeddings.mean(axis=0) for example in examples])


def fit_basis(typical):
    """Return the map from the teachers' embeddings to the style that the students aim for."""
    embeddings = teacher_embeddings(typical)
    scale = _scale(embeddings)
    shares = np.sqrt(np.repeat(TEACHER_SHARES, embeddings.shape[1] // 2), dtype=np.float32)
    axes = _principal(scale(embeddings) * shares, WIDTHS["style"])
    return Layer((scale.weights * shares)[:, None] * axes.weights, axes(scale.bias * shares))


def fit_measured_facets(typical):
    """Return the layers that standardise and reduce every facet but style."""
    features = stacked_features(typical)
    layers = {f"{name}.scale": _scale(rows) for name, rows in features.items()}
    for name, rows in standardised(features, layers).items():
        layers[f"{name}.reduce"] = _evened(_principal(rows, WIDTHS[name]))
    return layers


def fit_feature_style(examples, basis, models):
    """Return the layers that predict the style from the standardised features."""
    inputs = torch.from_numpy(
        np.hstack(list(standardised(stacked_features(examples), models).values()))
    )
    targets = torch.from_numpy(basis(teacher_embeddings(examples)))
    torch.manual_seed(0)
    dense, output = nn.Linear(inputs.shape[1], DENSE), nn.Linear(DENSE, targets.shape[1])
    model = nn.Sequential(nn.Dropout(DROPOUT), dense, nn.ReLU(), nn.Dropout(DROPOUT), output)

    def losses():
        chosen = torch.randint(len(inputs), (BATCH,))
        with torch.autocast("cpu", torch.bfloat16):
            return functional.mse_loss(model(inputs[chosen]), targets[chosen])

    descend(model, losses, steps=STEPS, rate=RATE)
    return {"features.dense": as_layer(dense), "features.output": as_layer(output)}


def style_blend():
    """Return the layer that averages the two predictions of the style."""
    width = WIDTHS["style"]
    shares = np.vstack([np.eye(width) * NETWORK_SHARE, np.eye(width) * (1 - NETWORK_SHARE)])
    return {"style.reduce": _evened(Layer(shares.astype(np.float32), np.zeros(width, np.float32)))}


def network_styles(examples, models):
    """Return the network's own prediction for each example."""
    return np.array(
        [patch_styles(each.fine.astype(np.float32), models).mean(axis=0) for each in examples]
    )


def vectors_of(examples, styles, models):
    """Return every facet of every example, given their `network_styles`."""
    return facet_vectors(stacked_features(examples), styles, models)
