"""Fits every layer that follows the network, and stores a whole set of models."""

import numpy as np

from training.axes import stacked_features
from training.mood import fit_mood
from training.tempo import fit_tempo
from training.tonality import fit_mode
from training.words import fit_words
from tunetree.audio.estimates.key import minor_leaning
from tunetree.audio.estimates.words import word_chances
from tunetree.audio.features.standardisation import facet_vectors, side_by_side
from tunetree.audio.features.style_network import patch_styles

# Values up to which an array is kept in full precision, since it costs next to nothing.
SMALL = 1024


def fit_models(examples, keyed, models):
    """Return `models`, which hold the network and the measured facets, with all the rest added.

    `keyed` are the examples whose key people have labelled.
    """
    vectors = facets_of(examples, models)
    facets = side_by_side(vectors)
    models = models | fit_words(examples, facets) | fit_mood(examples, vectors)
    music = [
        row
        for row, each in enumerate(examples)
        if each.source.kind != "speech" and not each.is_mixed
    ]
    models |= fit_tempo([examples[row] for row in music], vectors["style"][music])
    leanings = minor_leaning(word_chances(side_by_side(facets_of(keyed, models)), models))
    return models | fit_mode(keyed, leanings)


def facets_of(examples, models):
    """Return every facet, with a row for each example."""
    styles = [patch_styles(each.fine.astype(np.float32), models).mean(axis=0) for each in examples]
    return facet_vectors(stacked_features(examples), np.array(styles), models)


def save_models(models, path):
    """Write `models` for `load_models`."""
    arrays = {
        f"{name}.{part}": values
        for name, layer in models.items()
        for part, values in vars(layer).items()
    }
    precision = {
        name: np.float16 if values.size > SMALL else np.float32 for name, values in arrays.items()
    }
    draft = path.with_suffix(".draft.npz")
    np.savez(draft, **{name: values.astype(precision[name]) for name, values in arrays.items()})
    draft.replace(path)
