"""Tracks as front ends show them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...conventions.spelling import valid_unicode
from .. import facts
from ..database import IN_LIST, Database, Row, listed, unlisted
from ..scanned.files import joined

State = Literal["pending", "analysed", "failed", "missing"]


@dataclass(frozen=True, slots=True)
class Mood:
    name: str
    valence: float
    arousal: float


@dataclass(frozen=True, slots=True)
class Track:
    id: int
    state: State
    error: str | None
    album: str | None
    year: int | None
    number: int | None
    duration: float | None
    bpm: float | None
    key: str | None
    highlight: float  # seconds at which its most typical part starts
    plays: int
    last_played: int | None
    size: int
    bitrate: int | None
    lossless: bool
    filed: bool  # it lies in a taste folder
    guessed: bool  # it was filed on our suggestion, and is not confirmed
    has_features: bool  # it takes part in learning
    album_id: int | None  # equal for the tracks of one album, compilations excepted
    path: str  # absolute
    title: str  # the tag, else the file's name
    artists: tuple[str, ...]
    words: tuple[str, ...]
    mood: Mood | None

    @property
    def artist(self) -> str:
        return ", ".join(self.artists)

    @property
    def label(self) -> str:
        return f"{self.artist} – {self.title}" if self.artists else self.title


@dataclass(frozen=True, slots=True)
class MoodCell:
    """The tracks in one cell of a grid over valence (columns) and arousal (rows), from -1 to 1."""

    column: int
    row: int
    count: int


def _from_row(row: Row, root: str) -> Track:
    folder, name, title, artists, words, mood, valence, arousal = row[19:]
    return Track(  # type: ignore[misc]
        *row[:19],
        path=os.path.join(root, joined(folder, name)),
        title=title or valid_unicode(os.path.splitext(os.fsdecode(name))[0]),
        artists=unlisted(artists),
        words=unlisted(words),
        mood=mood and Mood(mood, valence, arousal),
    )


def by_ids(db: Database, ids: Sequence[int]) -> list[Track]:
    """Return tracks in the order of their ids, leaving out any that does not exist."""
    root = facts.root(db)
    rows = db.execute(
        """SELECT tracks.id, state, error, tags.album, tags.year, number, listings.duration,
                  listings.bpm, listings.key, coalesce(highlight, 0),
                  (SELECT count(*) FROM plays WHERE plays.track_id = tracks.id),
                  (SELECT max(at) FROM plays WHERE plays.track_id = tracks.id),
                  size, bitrate, lossless, taste_id IS NOT NULL, guessed, recording IS NOT NULL,
                  CASE WHEN NOT listings.compilation THEN nullif(album_id, -1) END,
                  folders.path, name, tags.title, artists, analyses.words,
                  mood, listings.valence, listings.arousal
           FROM json_each(?) AS wanted CROSS JOIN tracks ON tracks.id = wanted.value
           JOIN folders ON folders.id = folder_id
           LEFT JOIN listings ON listings.track_id = tracks.id
           LEFT JOIN tags ON tags.track_id = tracks.id
           LEFT JOIN analyses ON analyses.id = analysis_id""",
        (listed(ids),),
    )
    return [_from_row(row, root) for row in rows]


def paths(db: Database, ids: Iterable[int]) -> dict[int, str]:
    """Return absolute paths, which is much quicker than whole tracks."""
    root = facts.root(db)
    rows = db.execute(
        f"""SELECT tracks.id, path, name FROM tracks JOIN folders ON folders.id = folder_id
            WHERE tracks.id {IN_LIST}""",
        (listed(ids),),
    )
    return {track: os.path.join(root, joined(folder, name)) for track, folder, name in rows}


def members(db: Database, view: int) -> Iterator[tuple[int, int]]:
    """Yield each track of a view after the id of its group, in the order of albums."""
    return db.execute(
        """SELECT group_id, track_id FROM listings INDEXED BY listings_in_order
           CROSS JOIN members USING (track_id) WHERE view_id = ? ORDER BY sort_key""",
        (view,),
    )


def songs(db: Database) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """Yield the id, title and artists of each titled track, present ones last."""
    rows = db.execute(
        """SELECT track_id, title, artists, album_artist FROM tags JOIN tracks ON id = track_id
           WHERE title IS NOT NULL ORDER BY missing_at IS NULL, id DESC"""
    )
    for track, title, artists, album_artist in rows:
        yield track, title, unlisted(artists) or ((album_artist,) if album_artist else ())


def mood_grid(db: Database, columns: int, rows: int) -> list[MoodCell]:
    cells = db.execute(
        """SELECT min(CAST((valence + 1) / 2 * ?1 AS INTEGER), ?1 - 1),
                  min(CAST((arousal + 1) / 2 * ?2 AS INTEGER), ?2 - 1), count(*)
           FROM listings JOIN tracks ON id = track_id
           WHERE mood IS NOT NULL AND missing_at IS NULL GROUP BY 1, 2""",
        (columns, rows),
    )
    return [MoodCell(*cell) for cell in cells]
