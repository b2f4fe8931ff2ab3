"""From raw features to vectors that are ready to compare."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..facets import DEFAULT_FACETS
from ..models import Models

MEASURED = tuple(facet for facet in DEFAULT_FACETS if facet != "style")
# Standard deviations at which a feature is clipped, so that one odd number cannot rule a facet.
CLIP = 4.0
# The RMS to which a facet is held, which 1% of music exceeds: test tones lie much further out.
FURTHEST = 2.0


def standardised(features: Mapping[str, Floats], models: Models) -> dict[str, Floats]:
    """Return each measured facet's features in standard deviations from typical music."""
    return {name: models[f"{name}.scale"](features[name]).clip(-CLIP, CLIP) for name in MEASURED}


def facet_vectors(
    features: Mapping[str, Floats], style: Floats, models: Models
) -> dict[str, Floats]:
    """Return every facet by name. The inputs may hold one track, or one in each row."""
    reduced = {
        name: models[f"{name}.reduce"](values)
        for name, values in standardised(features, models).items()
    }
    return {name: _held(vector) for name, vector in ({"style": style} | reduced).items()}


def side_by_side(vectors: Mapping[str, Floats]) -> Floats:
    """Return the facets as one vector, which is what mood and words are read from."""
    return np.concatenate([vectors[name] for name in DEFAULT_FACETS], axis=-1)


def _held(vector: Floats) -> Floats:
    rms = np.sqrt(np.mean(vector * vector, axis=-1, keepdims=True))
    held: Floats = vector / np.maximum(rms / FURTHEST, 1)
    return held
