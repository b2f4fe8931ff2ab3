"""Playing tracks through mpv and MPD, and counting what they play."""

from .mpd import enqueue_in_mpd, follow_mpd_plays
from .mpv import NowPlaying, Player

__all__ = ["NowPlaying", "Player", "enqueue_in_mpd", "follow_mpd_plays"]
