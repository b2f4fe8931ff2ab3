"""Fitting the weights of the similarity to the constraints."""

from .gradient_ascent import facet_weights, feature_weights
from .likelihood import (
    WeightedTriples,
    by_facet,
    information,
    likeliest_weights,
    log_odds,
    parameter_matrix,
    sample_triples,
)

__all__ = [
    "WeightedTriples",
    "by_facet",
    "facet_weights",
    "feature_weights",
    "information",
    "likeliest_weights",
    "log_odds",
    "parameter_matrix",
    "sample_triples",
]
