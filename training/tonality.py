"""Fits the key's profiles without labels, and how far style sways the mode with them."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from tunetree.audio.arrays import unit
from tunetree.audio.keys import KEYS
from tunetree.audio.models import Layer
from tunetree.audio.tonality import tonic_features

# Where learning starts, in major and minor: the tonic, then its fifth, its third, and the scale.
FIRST_PROFILES = np.array([
    [3, 0, 1, 0, 2, 1, 0, 2.4, 0, 1, 0, 1],
    [3, 0, 1, 1.8, 0, 1, 0, 2.4, 0.8, 0, 1.2, 0.3],
])  # fmt: skip
FIRST_SHARPNESS = 20
ROUNDS = 2
PENALTY = 3.0


def _scores(features, weights):
    """Return (clips, KEYS) for (clips, tonics, features) and (features, modes)."""
    return (features @ weights).swapaxes(1, 2).reshape(len(features), -1)


def fit_profiles(examples):
    """Teach each half of a clip to name the key that the whole clip seems to be in."""
    notes = [example.notes.astype(np.float32) for example in examples]
    wholes = np.array([tonic_features(each) for each in notes])
    halves = np.array([tonic_features(half) for each in notes for half in np.array_split(each, 2)])
    weights = np.zeros((wholes.shape[-1], 2))
    weights[:12] = (
        FIRST_SHARPNESS / 2 * unit(FIRST_PROFILES - FIRST_PROFILES.mean(axis=1, keepdims=True)).T
    )
    for _ in range(ROUNDS):
        targets = softmax(2 * _scores(wholes, weights), axis=1).repeat(2, axis=0)
        weights = minimize(
            _loss, weights.ravel(), (halves, targets), "L-BFGS-B", jac=True
        ).x.reshape(-1, 2)
    return {"key.profiles": Layer(weights.astype(np.float32), np.zeros(2, np.float32))}


def _loss(flat, features, targets):
    """Return the penalised cross-entropy and its gradient."""
    logs = log_softmax(_scores(features, flat.reshape(-1, 2)), axis=1)
    errors = (np.exp(logs) - targets).reshape(-1, 2, 12)
    gradient = np.tensordot(features, errors, ((0, 1), (0, 2))).ravel()
    return PENALTY * flat @ flat - np.sum(targets * logs), 2 * PENALTY * flat + gradient


def fit_mode(examples, leanings, models):
    """Fit what minor gains, in itself and from the style's leaning, to the labelled keys."""
    features = np.array([tonic_features(example.notes.astype(np.float32)) for example in examples])
    scores = _scores(features, models["key.profiles"].weights)
    truth = np.arange(len(examples)), [KEYS.index(example.source.clip.key) for example in examples]

    def loss(values):
        slope, gain, softness = values
        swayed = scores + np.outer(slope * leanings + gain, np.repeat([0, 1], 12))
        # A tenth of the labels pass as beyond any profile, so that they do not rule the fit.
        chances = 0.9 * softmax(swayed * softness, axis=1)[truth] + 0.1 / len(KEYS)
        return (slope**2 + gain**2) / 2 - np.log(chances).sum()

    slope, gain, _ = minimize(loss, [0, 0, 1]).x
    return {"key.mode": Layer(np.float32([[0, slope]]), np.float32([0, gain]))}
