"""Fits what is read off the facets: mood, style words and speech."""

import numpy as np
from musicnn.configuration import MSD_LABELS, MTT_LABELS
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, Ridge

from tunetree.audio.models import Layer
from tunetree.audio.mood import QUADRANTS
from tunetree.audio.words import WORDS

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
# Inverse strengths of the penalties on the weights, for one take of each source.
MOOD_FREEDOM = 0.005
SPEECH_FREEDOM = 0.05


def _layer(model):
    return Layer(model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32))


def fit_words(examples, facets):
    """Return the layers that give the log odds of each word, and of speech."""
    chances = np.array([expit(example.tags).mean(axis=0) for example in examples])
    chances[:, len(MSD_LABELS) :] *= MTT_WEIGHT
    columns = [
        [TAGS.index(tag) for tag in SYNONYMS.get(word, f"msd:{word}").split(", ")] for word in WORDS
    ]
    odds = logit(
        np.column_stack([chances[:, tags].max(axis=1) for tags in columns]).clip(NEGLIGIBLE)
    )
    spoken = np.array([example.source.kind == "speech" for example in examples])
    return {
        "words": _layer(Ridge(alpha=100).fit(facets[~spoken], odds[~spoken])),
        "speech": _layer(LogisticRegression(C=SPEECH_FREEDOM, max_iter=1000).fit(facets, spoken)),
    }


def fit_mood(examples, facets):
    """Return the layer that scores the quadrants, from the plain takes of the mood clips."""
    rows = [
        row for row, each in enumerate(examples) if each.source.kind == "moods" and not each.take
    ]
    quadrants = [list(QUADRANTS).index(examples[row].source.clip.label) for row in rows]
    model = LogisticRegression(C=MOOD_FREEDOM, class_weight="balanced", max_iter=1000)
    return {"mood": _layer(model.fit(facets[rows], quadrants))}
