"""Deciding when a track has been listened to for long enough to count as played."""

import time
from collections.abc import Callable, Hashable
from pathlib import Path

OnPlayed = Callable[[Path, float], None]
"""A callback that takes a track's path and the Unix time at which it began to play."""

# A play counts after this long or after half the track, as on Last.fm and ListenBrainz.
_ENOUGH_SECONDS = 240.0
# If the position advances by this much more than the clock, the listener has skipped ahead.
_SLACK_SECONDS = 1.0


def seconds_to_count(duration: float | None) -> float:
    """Return how many seconds of a track must be heard for it to count as played."""
    return min(duration / 2, _ENOUGH_SECONDS) if duration else _ENOUGH_SECONDS


class PlayCounter:
    """A counter of how much of the current track was played rather than skipped.

    `began` is the Unix time at which that track was first heard, however long it had waited paused.
    """

    def __init__(self) -> None:
        self.began = 0.0
        self._track: Hashable = None
        self._position = self._listened = self._seen_at = 0.0
        self._counted = False

    def advance(self, track: Hashable, position: float, duration: float | None) -> bool:
        """Record the player's position, and return True once per play, when it first counts.

        `track` is any value that identifies the current track, and the times are in seconds.
        """
        restarted = self._counted and position < min(self._position, _SLACK_SECONDS)
        if track != self._track or restarted:
            self._track, self._counted = track, False
            self._position, self._listened, self._seen_at = 0.0, 0.0, time.monotonic()
        step, now = position - self._position, time.monotonic()
        was_unheard = self._listened < _SLACK_SECONDS
        if 0 < step <= now - self._seen_at + _SLACK_SECONDS:
            self._listened += step
        if was_unheard:
            self.began = time.time() - self._listened
        self._position, self._seen_at = position, now
        if self._counted or self._listened < seconds_to_count(duration):
            return False
        self._counted = True
        return True
