"""Style words: the few plain words that best tell a track from other music."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..models import Models

# In the order of the model's outputs.
WORDS = (
    "acoustic", "alternative", "ambient", "blues", "chillout", "choir", "classic rock", "classical",
    "country", "dance", "easy listening", "electronic", "experimental", "female vocals", "flute",
    "folk", "funk", "guitar", "hard rock", "harpsichord", "hip-hop", "house", "indie",
    "instrumental", "jazz", "male vocals", "metal", "oldies", "opera", "piano", "pop",
    "progressive rock", "punk", "r&b", "rock", "soul", "strings", "synth",
)  # fmt: skip
SPEECH = "speech"
MOST_WORDS = 5
# The teachers learned from sparse tags, so a chance of one in ten is already a clear sign.
LEAST_CHANCE = 0.1
# The share of the surest word's chance that another needs.
LEAST_SHARE = 0.4
# The chance from which a track is speech. Unheard rap stays far below it.
SURELY_SPEECH = 0.5


def word_chances(facets: Floats, models: Models) -> dict[str, Floats]:
    """Return the chance of each word and of SPEECH, given the facets side by side."""
    odds = np.concatenate([models["words"](facets), models["speech"](facets)], axis=-1)
    return dict(zip((*WORDS, SPEECH), ((1 + np.tanh(odds / 2)) / 2).T, strict=True))


def style_words(chances: Mapping[str, Floats]) -> tuple[str, ...]:
    """Return one to MOST_WORDS words, surest first. Speech has no musical style."""
    if chances[SPEECH] >= SURELY_SPEECH:
        return (SPEECH,)
    best, *rest = sorted(WORDS, key=lambda word: -float(chances[word]))[:MOST_WORDS]
    least = max(LEAST_CHANCE, LEAST_SHARE * float(chances[best]))
    return (best, *(word for word in rest if chances[word] >= least))
