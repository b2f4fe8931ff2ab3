"""Recognising the plays of a history that are stored already, under a slightly different time.

A player may have reported a play to tunetree and to several services, and some exports of a service
cut their times to whole minutes.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ..database import Database
from .server_plays import FROM_SERVER

# Two programs see one play begin within this many seconds. Two plays lie further apart, since
# Last.fm takes no track under 30 seconds, and counts one once half of it has played.
_SAME_START_S = 10
_MINUTE_S = 60


class RecordedPlays:
    """The live and the imported plays that were stored when this was made."""

    def __init__(self, db: Database) -> None:
        self._times: dict[int, array[int]] = defaultdict(lambda: array("q"))
        sql = f"SELECT track_id, at FROM plays WHERE NOT {FROM_SERVER} ORDER BY 1, 2"
        for track, at in db.execute(sql):
            self._times[track].append(at)

    def has(self, track: int, at: int) -> bool:
        """Say whether the play of a track that a history has at this Unix time is among them."""
        if not (times := self._times.get(track)):
            return False
        minute = at - at % _MINUTE_S
        latest = at + _MINUTE_S - 1 if at == minute else at
        is_near = _any_between(times, at - _SAME_START_S, latest + _SAME_START_S)
        return is_near or _any_between(times, minute, minute)


def _any_between(times: Sequence[int], earliest: int, latest: int) -> bool:
    index = bisect_left(times, earliest)
    return index < len(times) and times[index] <= latest
