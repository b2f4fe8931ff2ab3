"""A learned view's inputs as the learner takes them, and its stored model and vectors."""

from .corpus_reading import read_corpus
from .duplicates import find_recordings
from .stored_model import StoredModel, delete_unused_vector_files, has_usable_model, serialise_model
from .vector_file import VectorFile, Vectors
from .view_data import ViewData, facets_of, read_user_groups, read_vectors, user_groups_of_tracks

__all__ = [
    "StoredModel",
    "VectorFile",
    "Vectors",
    "ViewData",
    "delete_unused_vector_files",
    "facets_of",
    "find_recordings",
    "has_usable_model",
    "read_corpus",
    "read_user_groups",
    "read_vectors",
    "serialise_model",
    "user_groups_of_tracks",
]
