"""What the user has besides folders: plays, playlists and knowledge about artists."""

import os
from collections.abc import Iterable, Iterator
from typing import Literal

from .. import facts
from ..database import Database, unlisted

ArtistFact = Literal["similar", "tag", "fetched"]
TagList = Literal["artists", "genres", "personnel", "lyric_words"]

# A longer pause between two plays ends a sitting, as in most studies of listening logs.
SITTING_GAP_S = 30 * 60


def _insert(db: Database, table: str, rows: Iterable[tuple[object, ...]], width: int) -> int:
    values = ", ".join("?" * width)
    added = db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({values})", rows).rowcount
    if added > 0:
        facts.mark(db, "evidence_tick")
    return max(added, 0)


def add_plays(db: Database, plays: Iterable[tuple[int, int, str]]) -> int:
    """Store plays, each a track, a time and a listener. Return how many were new."""
    return _insert(db, "plays", plays, 3)


def add_live_play(db: Database, track: int, at: int) -> None:
    """Store a play as it happens. Only the first of a sitting calls for relearning."""
    if at - (db.value("SELECT max(at) FROM plays") or 0) > SITTING_GAP_S:
        facts.mark(db, "evidence_tick")
    db.execute("INSERT OR IGNORE INTO plays SELECT id, ?, '' FROM tracks WHERE id = ?", (at, track))


def replace_playlist(db: Database, playlist: str, tracks: set[int]) -> int:
    """Store a playlist's tracks in place of what it held before. Return how many were new."""
    name = os.fsencode(playlist)
    old = set(db.column("SELECT track_id FROM playlist_tracks WHERE playlist = ?", (name,)))
    if old != tracks:
        db.execute("DELETE FROM playlist_tracks WHERE playlist = ?", (name,))
        _insert(db, "playlist_tracks", ((track, name) for track in tracks), 2)
    return len(tracks - old)


def add_artist_facts(db: Database, source: str, rows: Iterable[tuple[str, ArtistFact, str]]) -> int:
    return _insert(db, "artist_facts", ((*row, source) for row in rows), 4)


def artist_facts(db: Database, kind: ArtistFact, source: str) -> Iterator[tuple[str, str]]:
    sql = "SELECT artist, value FROM artist_facts WHERE kind = ? AND source = ?"
    return db.execute(sql, (kind, source))


def playlists(db: Database) -> Iterator[tuple[int, bytes]]:
    return db.execute("SELECT track_id, playlist FROM playlist_tracks")


def plays_in_order(db: Database, limit: int) -> Iterator[tuple[int, int, str]]:
    """Yield the latest plays, listener by listener in the order of time."""
    return db.execute(
        "SELECT * FROM (SELECT * FROM plays ORDER BY at DESC LIMIT ?) ORDER BY listener, at",
        (limit,),
    )


def last_plays(db: Database) -> dict[int, int]:
    return dict(db.execute("SELECT track_id, max(at) FROM plays GROUP BY track_id"))


def tag_values(db: Database, column: TagList) -> Iterator[tuple[int, str]]:
    """Yield each track with each of the values that it has in a list of tags."""
    rows = db.execute(f"SELECT track_id, {column} FROM tags WHERE {column} != '[]'")
    return ((track, value) for track, values in rows for value in unlisted(values))


def years(db: Database) -> Iterator[tuple[int, int]]:
    return db.execute("SELECT track_id, year FROM tags WHERE year IS NOT NULL")
