"""Dividing the unfiled tracks into sections by genre, from their tags and from what is heard."""

from .arrivals import update_sections
from .evidence import GenreEvidence, GenreTags
from .sections import LearnedSections, learn_sections

__all__ = ["GenreEvidence", "GenreTags", "LearnedSections", "learn_sections", "update_sections"]
