"""Finding similar tracks and building playlists with a stored model. Nothing is written."""

from .playlists import PlaylistBounds, PlaylistBuilder
from .similar_tracks import nearest_to_each, nearest_tracks

__all__ = ["PlaylistBounds", "PlaylistBuilder", "nearest_to_each", "nearest_tracks"]
