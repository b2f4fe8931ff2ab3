"""Suggesting folders for unfiled tracks, with calibrated confidences."""

from .calibration import PRIOR, calibrate
from .classifier import FolderClassifier, Rule
from .cross_validation import (
    FOLDS,
    CrossValidation,
    cross_validate,
    likeliest_folder,
    newly_misplaced,
)
from .ranking import UNSEEN, Suggestions, settled_folders, suggest
from .shared_tokens import SKETCH_WIDTH, Sparse, artist_source, incidence, sketch

__all__ = [
    "FOLDS",
    "PRIOR",
    "SKETCH_WIDTH",
    "UNSEEN",
    "CrossValidation",
    "FolderClassifier",
    "Rule",
    "Sparse",
    "Suggestions",
    "artist_source",
    "calibrate",
    "cross_validate",
    "incidence",
    "likeliest_folder",
    "newly_misplaced",
    "settled_folders",
    "sketch",
    "suggest",
]
