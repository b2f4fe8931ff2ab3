"""The plays that a Subsonic server has counted, and those that an imported history has as well.

A server dates only a song's last play, so each of its plays is known to lie within a span of time.
It has a row in `plays` until a play of a history is found in that span, which then counts for both.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..database import IN_LIST, Database, to_json_list
from . import evidence

# The listener of each play that came from a server starts with this.
_LISTENER = "subsonic:"
# These are SQL conditions on the source of a play.
FROM_SERVER = f"listener GLOB '{_LISTENER}*'"
IMPORTED = f"NOT ({FROM_SERVER} OR listener = '{evidence.LIVE_LISTENER}')"


class ServerPlay(NamedTuple):
    """A play on a server. It is stored with the Unix time `at`, and lies between the other two."""

    track: int
    at: int
    listener: str
    earliest: int
    latest: int


def listener(user: str) -> str:
    """Return the listener of the plays whose times the server told."""
    return f"{_LISTENER}{user.casefold()}"


def lone_listener(user: str, track: int, ordinal: int) -> str:
    """Return a listener for one play whose time is unknown, so that it joins no sitting."""
    return f"{listener(user)}\t{track}.{ordinal}"


def totals(db: Database, user: str) -> Iterator[tuple[int, int, int]]:
    """Yield (track id, count, latest Unix time) for the plays that came from a user's server."""
    return db.execute(
        """SELECT track_id, count(*), max(at) FROM server_plays
           WHERE listener = ?1 OR instr(listener, ?1 || char(9)) = 1 GROUP BY track_id""",
        (listener(user),),
    )


def add(db: Database, plays: Sequence[ServerPlay]) -> int:
    """Store plays, and return how many of them no history has."""
    db.executemany("INSERT OR IGNORE INTO server_plays VALUES (?, ?, ?, ?, ?, NULL)", plays)
    added = evidence.add_plays(db, ((play.track, play.at, play.listener) for play in plays))
    return max(0, added - merge_with_history(db)) if added else 0


def merge_with_history(db: Database, tracks: Iterable[int] | None = None) -> int:
    """Take the server's plays that a history has too out of `plays`, and return their number.

    With `tracks`, only the plays of those are looked at.
    """
    track_filter = "" if tracks is None else f"AND track_id {IN_LIST}"
    unpaired = defaultdict(list)
    for row in db.execute(
        f"""SELECT track_id, at, listener, earliest, latest FROM server_plays AS server
            WHERE history_at ISNULL {track_filter} AND EXISTS (
                SELECT 1 FROM plays WHERE track_id = server.track_id
                AND at BETWEEN earliest AND latest AND {IMPORTED})""",
        () if tracks is None else (to_json_list(tracks),),
    ):
        unpaired[row[0]].append(ServerPlay(*row))
    pairs = [
        (play.track, play.at, play.listener, history_at)
        for track, plays in unpaired.items()
        for play, history_at in _pairs(plays, _unpaired_history(db, track))
    ]
    same_play = "(track_id, at, listener) = (?1, ?2, ?3)"
    db.executemany(f"UPDATE server_plays SET history_at = ?4 WHERE {same_play}", pairs)
    db.executemany(f"DELETE FROM plays WHERE {same_play}", (pair[:3] for pair in pairs))
    return len(pairs)


def separate_from_history(db: Database, tracks: Iterable[int]) -> None:
    """Reverse `merge_with_history` for tracks that are about to exchange some of their plays."""
    paired, ids = f"track_id {IN_LIST} AND history_at NOTNULL", (to_json_list(tracks),)
    db.execute(
        f"""INSERT OR IGNORE INTO plays
            SELECT track_id, at, listener FROM server_plays WHERE {paired}""",
        ids,
    )
    db.execute(f"UPDATE server_plays SET history_at = NULL WHERE {paired}", ids)


def _unpaired_history(db: Database, track: int) -> list[int]:
    """Return, in order, the times of a track's imported plays that stand for no server's play."""
    return db.column(
        f"""SELECT at FROM plays WHERE track_id = ?1 AND {IMPORTED}
            EXCEPT SELECT history_at FROM server_plays WHERE track_id = ?1 ORDER BY 1""",
        (track,),
    )


def _pairs(plays: Sequence[ServerPlay], times: Sequence[int]) -> Iterator[tuple[ServerPlay, int]]:
    """Pair as many plays as possible with one of the sorted `times` each that lies in their span.

    That is achieved if the span that begins last chooses first, and each takes the latest time.
    """
    free = list(times)
    for play in sorted(plays, key=lambda play: play.earliest, reverse=True):
        index = bisect_right(free, play.latest) - 1
        if index >= 0 and free[index] >= play.earliest:
            yield play, free.pop(index)
