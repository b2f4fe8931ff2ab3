"""Mood: valence and arousal, from the chances of the four quadrants."""

import numpy as np

from ..arrays import Floats, unit
from ..models import Models

# The signs of valence and arousal, in the order of the model's outputs.
QUADRANTS = {"happy": (1, 1), "tense": (-1, 1), "sad": (-1, -1), "calm": (1, -1)}
_SIGNS = np.array(list(QUADRANTS.values()), np.float32)


def likeness(facets: Floats, models: Models) -> Floats:
    """Return how like each labelled clip the facets are, from 0 to 1."""
    return np.exp(models["mood.clips"](unit(models["mood.space"](facets))))


def estimate_mood(facets: Floats, models: Models) -> Floats:
    """Return valence and arousal, given the facets side by side.

    Each is its expected sign: 0.6 means an 80% chance of the positive half.
    """
    scores = models["mood.score"](likeness(facets, models))
    chances = np.exp(scores - scores.max(axis=-1, keepdims=True))
    expected: Floats = chances @ _SIGNS / chances.sum(axis=-1, keepdims=True)
    return expected.clip(-1, 1)
