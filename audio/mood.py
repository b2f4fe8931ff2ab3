"""Mood: valence and arousal, from the chances of the four quadrants."""

import numpy as np

from .arrays import Floats
from .models import Models

# The signs of valence and arousal, in the order of the model's outputs.
QUADRANTS = {"happy": (1, 1), "tense": (-1, 1), "sad": (-1, -1), "calm": (1, -1)}
_SIGNS = np.array(list(QUADRANTS.values()), np.float32)


def mood(facets: Floats, models: Models) -> Floats:
    """Return valence and arousal, given the facets side by side.

    Each is its expected sign: 0.6 means an 80% chance of the positive half.
    """
    scores = models["mood"](facets)
    chances = np.exp(scores - scores.max(axis=-1, keepdims=True))
    expected: Floats = chances @ _SIGNS / chances.sum(axis=-1, keepdims=True)
    return expected.clip(-1, 1)
