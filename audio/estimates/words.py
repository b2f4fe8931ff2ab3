"""Estimating a track's style words, such as "jazz" or "piano", and whether it is speech."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..models import WORDS, Models

SPEECH = "speech"
MAX_WORDS = 5
# The model imitates MusiCNN, which learned from sparse tags, so a probability of one in ten is
# already a clear sign.
MIN_PROBABILITY = 0.1
# A further word needs at least this share of the best word's probability.
MIN_SHARE_OF_BEST = 0.4
# A track is speech from this probability on. Rap that was not in the training set stays far below.
SPEECH_THRESHOLD = 0.5


def word_probabilities(facets: Floats, models: Models) -> dict[str, Floats]:
    """Return the probability of each word and of SPEECH, given a track's concatenated facets."""
    log_odds = np.concatenate([models["words"](facets), models["speech"](facets)], axis=-1)
    return dict(zip((*WORDS, SPEECH), ((1 + np.tanh(log_odds / 2)) / 2).T, strict=True))


def style_words(probabilities: Mapping[str, Floats]) -> tuple[str, ...]:
    """Return one to MAX_WORDS words, the most probable first, or only SPEECH for speech."""
    if probabilities[SPEECH] >= SPEECH_THRESHOLD:
        return (SPEECH,)
    best, *rest = sorted(WORDS, key=lambda word: -float(probabilities[word]))[:MAX_WORDS]
    threshold = max(MIN_PROBABILITY, MIN_SHARE_OF_BEST * float(probabilities[best]))
    return (best, *(word for word in rest if probabilities[word] >= threshold))
