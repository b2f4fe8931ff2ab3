"""Fitting the style words to MusiCNN's tags, and fitting the classifier that detects speech."""

import numpy as np
from musicnn.configuration import MSD_LABELS, MTT_LABELS
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, Ridge

from tunetree.audio.models import WORDS, Layer

TAGS = [f"msd:{tag.lower()}" for tag in MSD_LABELS] + [f"mtt:{tag}" for tag in MTT_LABELS]
# These are MusiCNN's tags for each word that is not simply the Million Song Dataset's tag of the
# same name.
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
# MagnaTagATune's clips were tagged far more completely, so its probabilities are scaled down.
MTT_WEIGHT = 0.6
# Lower probabilities are raised to this, so that the fit ignores differences among them.
MIN_PROBABILITY = 0.005
# This is the mean probability of an average word. Commoner words are penalised, or else rock, jazz
# and guitar would crowd out the rarer ones.
TYPICAL_PROBABILITY = 0.05
# This is scikit-learn's C, the inverse strength of the penalty on the weights.
SPEECH_INVERSE_REGULARISATION = 0.05


def _layer(model):
    return Layer(model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32))


def _word_log_odds(examples):
    """Return MusiCNN's (examples, WORDS) log odds, lowered for the words that are common."""
    tags = np.array([expit(example.tags).mean(axis=0) for example in examples])
    tags[:, len(MSD_LABELS) :] *= MTT_WEIGHT
    synonyms = (SYNONYMS.get(word, f"msd:{word}").split(", ") for word in WORDS)
    probabilities = np.column_stack(
        [tags[:, list(map(TAGS.index, names))].max(axis=1) for names in synonyms]
    )
    commonness = np.maximum(probabilities.mean(axis=0) / TYPICAL_PROBABILITY, 1 / 2)
    return logit(probabilities.clip(MIN_PROBABILITY)) - np.log(commonness) / 2


def fit_words(examples, facets):
    """Return the layers that give the log odds of each word, and of speech."""
    spoken = np.array([example.recording.kind == "speech" for example in examples])
    return {
        "words": _layer(Ridge(alpha=100).fit(facets[~spoken], _word_log_odds(examples)[~spoken])),
        "speech": _layer(
            LogisticRegression(C=SPEECH_INVERSE_REGULARISATION, max_iter=1000).fit(facets, spoken)
        ),
    }
