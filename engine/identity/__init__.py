"""Recognising a known track in a file that was copied, retagged or re-encoded."""

from .fingerprint_loading import with_fingerprints, with_recordings
from .matching import MatchedPair, MatchRule, match_files
from .relinking import is_deliberate, relink_from_mirrors, relink_replaced, relink_to_copies
from .same_recording_rules import content_rules
from .whole_images import replace_whole_images

__all__ = [
    "MatchRule",
    "MatchedPair",
    "content_rules",
    "is_deliberate",
    "match_files",
    "relink_from_mirrors",
    "relink_replaced",
    "relink_to_copies",
    "replace_whole_images",
    "with_fingerprints",
    "with_recordings",
]
