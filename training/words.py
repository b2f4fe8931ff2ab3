"""Fits the style words to the teachers' tags, and tells speech from music."""

import numpy as np
from musicnn.configuration import MSD_LABELS, MTT_LABELS
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, Ridge

from tunetree.audio.estimates.words import WORDS
from tunetree.audio.models import Layer

TAGS = [f"msd:{tag.lower()}" for tag in MSD_LABELS] + [f"mtt:{tag}" for tag in MTT_LABELS]
# The teachers' tags for each word that is not simply the Million Song Dataset's tag of that name.
SYNONYMS = {
    "alternative": "msd:alternative, msd:alternative rock",
    "chillout": "msd:chillout, msd:chill",
    "choir": "mtt:choir, mtt:choral",
    "classical": "mtt:classical",
    "electronic": "msd:electronic, msd:electronica, msd:electro",
    "female vocals": "msd:female vocalists, mtt:female",
    "flute": "mtt:flute",
    "guitar": "msd:guitar, mtt:guitar",
    "harpsichord": "mtt:harpsichord",
    "indie": "msd:indie, msd:indie rock, msd:indie pop",
    "male vocals": "mtt:male",
    "metal": "msd:metal, msd:heavy metal",
    "opera": "mtt:opera",
    "piano": "mtt:piano",
    "r&b": "msd:rnb",
    "strings": "mtt:strings, mtt:violin, mtt:cello",
    "synth": "mtt:synth",
}
# MagnaTagATune's taggers named far more of what they heard, so its chances run higher.
MTT_WEIGHT = 0.6
# Chances under this all mean no, and the fit should not labour to tell them apart.
NEGLIGIBLE = 0.005
# A middling word's mean chance. Left alone, rock, jazz and guitar would crowd out rarer words.
USUAL_CHANCE = 0.05
# The inverse strength of the penalty on the weights.
SPEECH_FREEDOM = 0.05


def _layer(model):
    return Layer(model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32))


def _word_odds(examples):
    """Return the teachers' (examples, WORDS) log odds, less part of each word's commonness."""
    tags = np.array([expit(example.tags).mean(axis=0) for example in examples])
    tags[:, len(MSD_LABELS) :] *= MTT_WEIGHT
    synonyms = (SYNONYMS.get(word, f"msd:{word}").split(", ") for word in WORDS)
    chances = np.column_stack(
        [tags[:, list(map(TAGS.index, names))].max(axis=1) for names in synonyms]
    )
    commonness = np.maximum(chances.mean(axis=0) / USUAL_CHANCE, 1 / 2)
    return logit(chances.clip(NEGLIGIBLE)) - np.log(commonness) / 2


def fit_words(examples, facets):
    """Return the layers that give the log odds of each word, and of speech."""
    spoken = np.array([example.source.kind == "speech" for example in examples])
    return {
        "words": _layer(Ridge(alpha=100).fit(facets[~spoken], _word_odds(examples)[~spoken])),
        "speech": _layer(LogisticRegression(C=SPEECH_FREEDOM, max_iter=1000).fit(facets, spoken)),
    }
