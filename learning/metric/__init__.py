"""Metric learning: fitting the column weights of the similarity, and embedding the sources."""

from .gradient_ascent import facet_weights, feature_weights
from .likelihood import design_matrix, fisher_information, posterior_mode_weights, triple_log_odds
from .source_embedding import SOURCE_FACET_WIDTH, embed_sources

__all__ = [
    "SOURCE_FACET_WIDTH",
    "design_matrix",
    "embed_sources",
    "facet_weights",
    "feature_weights",
    "fisher_information",
    "posterior_mode_weights",
    "triple_log_odds",
]
