"""Turning decoded sound into a vector for each facet."""

from .extraction import extract_features
from .kmeans_paper import paper_features
from .rhythm import onsets, repetition
from .spectrograms import FRAME_RATE, HOP
from .standardisation import facet_vectors, side_by_side
from .style_network import PATCH, patch_starts, patch_styles

__all__ = [
    "FRAME_RATE",
    "HOP",
    "PATCH",
    "extract_features",
    "facet_vectors",
    "onsets",
    "paper_features",
    "patch_starts",
    "patch_styles",
    "repetition",
    "side_by_side",
]
