"""Each method of `methods.VIEW_METHODS` as a choice of steps for the one pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .ascent import facet_weights, feature_weights
from .bisection import bisect
from .cloud import Cloud
from .corpus import Floats
from .metric import Evidence, by_facet, freedoms, likeliest_weights
from .model import Model
from .splitters import Splitter, agglomerative, polished
from .voters import Rule

SETTLING = 30.0  # examples behind a metric that halve the effect of a nudge
LEAST_WEIGHT = 1e-3  # of its starting weight, so that no track's vector ever vanishes


@dataclass(frozen=True)
class Recipe:
    """How a method learns its metric, files tracks and divides groups."""

    metric: Literal["none", "features", "facets", "likeliest"]
    rule: Rule
    splitter: Splitter
    obeys: bool  # whether answers bind the tree, or only train the metric

    def fit(self, model: Model, space: Floats, evidence: Evidence, *, nudge: bool) -> Floats:
        """Return the model's weights with those of the sound fitted to `evidence`."""
        weights, sound = model.weights.copy(), slice(len(model.offset))
        if not len(evidence.triples):
            return weights
        start, triples = weights[sound], np.asarray(space[:, sound][evidence.triples])
        if self.metric == "likeliest":
            firmness = 1 + model.evidence / SETTLING if nudge else 1.0
            design = freedoms(model.sound, len(start), columns=not nudge)
            start[:] = likeliest_weights(triples, evidence.mass, start, design, firmness)
        elif self.metric == "features":
            start[:] = np.maximum(feature_weights(triples, start), LEAST_WEIGHT * start)
        elif self.metric == "facets":
            start[:] = np.maximum(facet_weights(triples, start, model.sound), LEAST_WEIGHT * start)
        return weights

    def filing_cloud(self, model: Model, space: Floats) -> Cloud:
        """Return the sound as the voters hear it.

        The classifier weighs columns for itself, and it must not have seen its held-out trials
        through theirs, so it takes only the facets' weights.
        """
        if self.rule == "classifier":
            return Cloud(space, by_facet(model.weights, model.sound))
        return Cloud(space, model.weights * (np.arange(len(model.weights)) < len(model.offset)))


RECIPES: Mapping[str, Recipe] = {
    "default": Recipe("likeliest", "classifier", polished, obeys=True),
    "plain": Recipe("none", "nearest", agglomerative, obeys=False),
    "constrained": Recipe("none", "average", agglomerative, obeys=True),
    "divisive": Recipe("none", "average", bisect, obeys=True),
    "metric": Recipe("features", "nearest", agglomerative, obeys=False),
    "facets": Recipe("facets", "nearest", agglomerative, obeys=False),
    "metric+constrained": Recipe("features", "average", agglomerative, obeys=True),
    "facets+constrained": Recipe("facets", "average", agglomerative, obeys=True),
}
