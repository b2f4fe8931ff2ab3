"""Estimating the tempo, the key, the mood and the style words from the features."""

from .key import estimate_key
from .mood import estimate_mood
from .tempo import estimate_tempo
from .words import SPEECH, style_words, word_probabilities

__all__ = [
    "SPEECH",
    "estimate_key",
    "estimate_mood",
    "estimate_tempo",
    "style_words",
    "word_probabilities",
]
