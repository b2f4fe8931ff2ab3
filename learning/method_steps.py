"""Each method of `methods.VIEW_METHODS` as a choice of steps for the one pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .clustering import Splitter, agglomerative, bisect, polished
from .corpus import Floats
from .metric import (
    WeightedTriples,
    by_facet,
    facet_weights,
    feature_weights,
    likeliest_weights,
    parameter_matrix,
)
from .model import Model
from .suggest import Rule
from .weighted_space import WeightedSpace

SETTLING = 30.0  # examples behind a metric that halve the effect of a nudge
LEAST_WEIGHT = 1e-3  # of its starting weight, so that no track's vector ever vanishes


@dataclass(frozen=True)
class MethodSteps:
    """How a method learns its metric, files tracks and divides groups."""

    metric: Literal["none", "features", "facets", "likeliest"]
    rule: Rule
    splitter: Splitter
    obeys: bool  # whether answers bind the tree, or only train the metric

    def fit(self, model: Model, space: Floats, evidence: WeightedTriples, *, nudge: bool) -> Floats:
        """Return the model's weights with those of the sound fitted to `evidence`."""
        weights, sound = model.weights.copy(), slice(len(model.offset))
        if not len(evidence.triples):
            return weights
        start, triples = weights[sound], np.asarray(space[:, sound][evidence.triples])
        if self.metric == "likeliest":
            firmness = 1 + model.evidence / SETTLING if nudge else 1.0
            design = parameter_matrix(model.sound, len(start), columns=not nudge)
            start[:] = likeliest_weights(triples, evidence.mass, start, design, firmness)
        elif self.metric == "features":
            start[:] = np.maximum(feature_weights(triples, start), LEAST_WEIGHT * start)
        elif self.metric == "facets":
            start[:] = np.maximum(facet_weights(triples, start, model.sound), LEAST_WEIGHT * start)
        return weights

    def classifier_space(self, model: Model, space: Floats) -> WeightedSpace:
        """Return the sound as the voters hear it.

        The classifier weighs columns for itself, and it must not have seen its held-out trials
        through theirs, so it takes only the facets' weights.
        """
        if self.rule == "classifier":
            return WeightedSpace(space, by_facet(model.weights, model.sound))
        return WeightedSpace(
            space, model.weights * (np.arange(len(model.weights)) < len(model.offset))
        )


METHOD_STEPS: Mapping[str, MethodSteps] = {
    "default": MethodSteps("likeliest", "classifier", polished, obeys=True),
    "plain": MethodSteps("none", "nearest", agglomerative, obeys=False),
    "constrained": MethodSteps("none", "average", agglomerative, obeys=True),
    "divisive": MethodSteps("none", "average", bisect, obeys=True),
    "metric": MethodSteps("features", "nearest", agglomerative, obeys=False),
    "facets": MethodSteps("facets", "nearest", agglomerative, obeys=False),
    "metric+constrained": MethodSteps("features", "average", agglomerative, obeys=True),
    "facets+constrained": MethodSteps("facets", "average", agglomerative, obeys=True),
}
