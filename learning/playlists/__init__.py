"""Choosing and ordering the tracks of a playlist. It imports no SciPy, so that it loads quickly."""

from .ordering import dj_set, forgotten_tracks, smooth_path
from .selection import CandidatePool, PlaylistLimit, spread_artists

__all__ = [
    "CandidatePool",
    "PlaylistLimit",
    "dj_set",
    "forgotten_tracks",
    "smooth_path",
    "spread_artists",
]
