"""Fits how far a track's style sways its mode, to the keys that people labelled."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from tunetree.audio.estimates.key import profile_fits
from tunetree.audio.models import Layer
from tunetree.conventions.musical_keys import KEYS

# Log odds for each unit of correlation between the notes and a key's profile.
SHARPNESS = 12
# The share of labels that pass as beyond any profile, so that they do not rule the fit.
UNEXPLAINED = 0.1


def fit_mode(examples, leanings):
    """Return the layer that gives what the minor keys gain, from the style's `leanings`."""
    fits = np.array([profile_fits(each.notes.astype(np.float32)).ravel() for each in examples])
    truth = np.arange(len(examples)), [KEYS.index(each.source.clip.key) for each in examples]
    is_minor = np.array([key.endswith("minor") for key in KEYS])

    def loss(values):
        slope, gain = values
        odds = SHARPNESS * fits + np.outer(slope * leanings + gain, is_minor)
        chances = (1 - UNEXPLAINED) * softmax(odds, axis=1)[truth] + UNEXPLAINED / len(KEYS)
        return values @ values / 2 - np.log(chances).sum()

    slope, gain = minimize(loss, np.zeros(2)).x / SHARPNESS
    return {"key.minor": Layer(np.float32([slope]), np.float32([gain]))}
