"""Recognising a known track in a file that was copied, retagged or re-encoded."""

from .content_matching import content_rules
from .fingerprinting import with_fingerprints, with_recordings
from .matching import MatchedPair, MatchRule, match_files
from .relinking import relink_replaced, relink_to_copies

__all__ = [
    "MatchRule",
    "MatchedPair",
    "content_rules",
    "match_files",
    "relink_replaced",
    "relink_to_copies",
    "with_fingerprints",
    "with_recordings",
]
