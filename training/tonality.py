"""Fitting how much a track's style favours a minor key, on clips whose key people labelled."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from tunetree.audio.estimates.key import profile_fits
from tunetree.audio.models import Layer
from tunetree.conventions.musical_keys import KEYS

# A key gains this much in log odds for each unit of correlation with its profile.
SHARPNESS = 12
# This share of the labels is assumed to be random, so that outliers do not dominate the fit.
LABEL_NOISE = 0.1


def fit_mode(examples, minor_log_odds):
    """Return the layer that maps a style's log odds of minor to a bonus for the minor keys."""
    fits = np.array([profile_fits(each.notes.astype(np.float32)).ravel() for each in examples])
    truth = np.arange(len(examples)), [KEYS.index(each.recording.clip.key) for each in examples]
    is_minor = np.array([key.endswith("minor") for key in KEYS])

    def loss(values):
        slope, gain = values
        scores = SHARPNESS * fits + np.outer(slope * minor_log_odds + gain, is_minor)
        probabilities = (1 - LABEL_NOISE) * softmax(scores, axis=1)[truth] + LABEL_NOISE / len(KEYS)
        return values @ values / 2 - np.log(probabilities).sum()

    slope, gain = minimize(loss, np.zeros(2)).x / SHARPNESS
    return {"key.minor": Layer(np.float32([slope]), np.float32([gain]))}
