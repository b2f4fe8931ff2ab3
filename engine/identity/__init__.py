"""Recognising a known track in a file that was copied, retagged or re-encoded."""

from .content_matching import content_rules, fingerprint_vector
from .matching import MatchedPair, MatchRule, match_files
from .relinking import relink_replaced, relink_to_copies, with_fingerprints

__all__ = [
    "MatchRule",
    "MatchedPair",
    "content_rules",
    "fingerprint_vector",
    "match_files",
    "relink_replaced",
    "relink_to_copies",
    "with_fingerprints",
]
