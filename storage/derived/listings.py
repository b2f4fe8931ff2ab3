"""Tracks as people search and sort them, and the records from which that is derived."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from operator import attrgetter

from ..database import IN_LIST, Database, listed, unlisted
from ..queries.tracks import Mood
from ..scanned import tags
from ..scanned.files import joined

# Equal for the tracks of one album, unless it is a compilation.
UNIT = "CASE WHEN album_id < 0 OR compilation THEN -track_id ELSE album_id END"


@dataclass(frozen=True, slots=True)
class Record:
    """All that was read from a track's file and heard in it."""

    track: int
    missing: bool
    has_features: bool
    duration: float | None
    bpm: float | None
    key: str | None
    valence: float | None
    arousal: float | None
    words: tuple[str, ...]
    folder: str
    path: str
    tags: tags.Tags


@dataclass(frozen=True, slots=True)
class Listing:
    track_id: int
    artist_id: int
    album_id: int
    compilation: bool
    duration: float | None
    bpm: float | None
    key: str | None
    year: int | None
    words: str
    genres: str
    title: str
    artist: str
    album: str
    path: str
    sort_key: str


_FIELDS = [field.name for field in fields(Listing)]


def records(db: Database, ids: Iterable[int]) -> list[Record]:
    rows = db.execute(
        f"""SELECT tracks.id, missing_at IS NOT NULL, recording IS NOT NULL, analyses.duration,
                   analyses.bpm, analyses.key, valence, arousal, words, folders.path, name,
                   {tags.COLUMNS}
            FROM tracks JOIN folders ON folders.id = folder_id
            LEFT JOIN tags ON track_id = tracks.id LEFT JOIN analyses ON analyses.id = analysis_id
            WHERE tracks.id {IN_LIST}""",
        (listed(ids),),
    )
    return [
        Record(  # type: ignore[misc]
            *row[:8],
            words=unlisted(row[8]),
            folder=os.fsdecode(row[9]),
            path=joined(row[9], row[10]),
            tags=tags.from_row(row[11:]),
        )
        for row in rows
    ]


def save(db: Database, listings: Iterable[Listing]) -> None:
    updates = ", ".join(f"{name} = excluded.{name}" for name in _FIELDS[1:])
    db.executemany(
        f"INSERT INTO listings ({', '.join(_FIELDS)}) VALUES ({', '.join('?' * len(_FIELDS))})"
        f" ON CONFLICT (track_id) DO UPDATE SET {updates}",
        map(attrgetter(*_FIELDS), listings),
    )


def moods(db: Database, ids: Iterable[int]) -> dict[int, str | None]:
    sql = f"SELECT track_id, mood FROM listings WHERE track_id {IN_LIST}"
    return dict(db.execute(sql, (listed(ids),)))


def set_moods(db: Database, moods: Mapping[int, Mood | None]) -> None:
    db.executemany(
        "UPDATE listings SET mood = ?, valence = ?, arousal = ? WHERE track_id = ?",
        [
            (m.name, m.valence, m.arousal, track) if m else (None, None, None, track)
            for track, m in moods.items()
        ],
    )


def album_count(db: Database, ids: Iterable[int]) -> int:
    """Return how many albums these tracks are, where each without an album counts as one."""
    sql = f"SELECT count(DISTINCT {UNIT}) FROM listings WHERE track_id {IN_LIST}"
    return int(db.value(sql, (listed(ids),)))
