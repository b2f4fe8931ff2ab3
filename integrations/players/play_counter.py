"""When a track has been heard for long enough to count as played."""

import time
from collections.abc import Callable, Hashable
from pathlib import Path

OnPlayed = Callable[[Path, float], None]
"""Takes a track and the Unix time at which it began to play."""

_ENOUGH_SECONDS = 240.0  # or half the track: the rule of Last.fm and ListenBrainz
_SLACK_SECONDS = 1.0  # by which a player's position may outrun the clock without being a seek


class PlayCounter:
    """Follows a player's position, and adds up what was played as opposed to skipped."""

    def __init__(self) -> None:
        self.began = 0.0
        self._track: Hashable = None
        self._position = self._heard = self._seen_at = 0.0
        self._counted = False

    def advance(self, track: Hashable, position: float, duration: float | None) -> bool:
        """Note where the player is, and return True at the moment that a play counts."""
        again = self._counted and position < min(self._position, _SLACK_SECONDS)
        if track != self._track or again:
            self._track, self._counted, self.began = track, False, time.time()
            self._position, self._heard, self._seen_at = 0.0, 0.0, time.monotonic()
        step, now = position - self._position, time.monotonic()
        if 0 < step <= now - self._seen_at + _SLACK_SECONDS:
            self._heard += step
        self._position, self._seen_at = position, now
        enough = min(duration / 2, _ENOUGH_SECONDS) if duration else _ENOUGH_SECONDS
        if self._counted or self._heard < enough:
            return False
        self._counted = True
        return True
