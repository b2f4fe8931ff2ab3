"""Turning raw features into the standardised, reduced vectors by which tracks are compared."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..facets import DEFAULT_FACETS
from ..models import Models

# These facets are computed by signal processing, whereas style comes from a network.
MEASURED_FACETS = tuple(facet for facet in DEFAULT_FACETS if facet != "style")
# A feature is clipped at this many standard deviations, so that one outlier cannot dominate its
# facet.
CLIP = 4.0
# A facet's vector is scaled down to at most this RMS. Only 1% of music exceeds it, but test tones
# lie much further out.
MAX_RMS = 2.0


def standardised(features: Mapping[str, Floats], models: Models) -> dict[str, Floats]:
    """Return each measured facet's features in standard deviations from typical music."""
    return {
        name: models[f"{name}.scale"](features[name]).clip(-CLIP, CLIP) for name in MEASURED_FACETS
    }


def facet_vectors(
    features: Mapping[str, Floats], style: Floats, models: Models
) -> dict[str, Floats]:
    """Return the vector of each default facet, given raw features and the style embedding.

    The inputs may hold one track, or one track in each row.
    """
    reduced = {
        name: models[f"{name}.reduce"](values)
        for name, values in standardised(features, models).items()
    }
    return {name: _limit_rms(vector) for name, vector in ({"style": style} | reduced).items()}


def concatenate_facets(vectors: Mapping[str, Floats]) -> Floats:
    """Join the default facets into one vector, which is the input of the mood and word models."""
    return np.concatenate([vectors[name] for name in DEFAULT_FACETS], axis=-1)


def _limit_rms(vector: Floats) -> Floats:
    rms = np.sqrt(np.mean(vector * vector, axis=-1, keepdims=True))
    limited: Floats = vector / np.maximum(rms / MAX_RMS, 1)
    return limited
