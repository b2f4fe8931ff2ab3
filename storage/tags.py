"""The tags that were read from each file."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from .database import IN_LIST, Database, Row, listed, unlisted
from .folders import IN_SUBTREE, subtree
from .spelling import fold, song_key


@dataclass(frozen=True, slots=True)
class Tags:
    artists: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    personnel: tuple[str, ...] = ()
    lyric_words: tuple[str, ...] = ()
    title: str | None = None
    album_artist: str | None = None
    album: str | None = None
    compilation: bool = False
    disc: int | None = None
    number: int | None = None
    year: int | None = None
    bpm: float | None = None
    key: str | None = None
    duration: float | None = None
    bitrate: int | None = None
    lossless: bool = False


FIELDS = tuple(field.name for field in fields(Tags))
COLUMNS = ", ".join(f"tags.{name}" for name in FIELDS)
_LISTS = 4  # the leading fields that are stored as JSON


def from_row(row: Row) -> Tags:
    """Return the tags in a row of `COLUMNS`, which an outer join may have left null."""
    if row[0] is None:
        return Tags()
    return Tags(*map(unlisted, row[:_LISTS]), *row[_LISTS:])  # type: ignore[arg-type]


def of(db: Database, ids: Iterable[int]) -> dict[int, Tags]:
    rows = db.execute(
        f"SELECT track_id, {COLUMNS} FROM tags WHERE track_id {IN_LIST}", (listed(ids),)
    )
    return {row[0]: from_row(row[1:]) for row in rows}


def below(db: Database, folder: str, limit: int) -> list[Tags]:
    """Return the tags of some of the present tracks in a folder and its subfolders."""
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM folders CROSS JOIN tracks ON folder_id = folders.id
            JOIN tags ON track_id = tracks.id WHERE {IN_SUBTREE} AND missing_at IS NULL LIMIT ?""",
        (*subtree(folder), limit),
    )
    return [from_row(row) for row in rows]


def save(db: Database, track: int, tags: Tags) -> None:
    values = [getattr(tags, name) for name in FIELDS]
    song = song_key(tags.artists[0], tags.title) if tags.title and tags.artists else None
    db.execute(
        f"INSERT OR REPLACE INTO tags (track_id, song_key, album_key, {', '.join(FIELDS)})"
        f" VALUES (?, ?, ?{', ?' * len(FIELDS)})",
        (
            track,
            song,
            tags.album and fold(tags.album),
            *map(listed, values[:_LISTS]),
            *values[_LISTS:],
        ),
    )


def album_mates(db: Database, ids: Iterable[int]) -> list[int]:
    """Return the tracks whose album has the name of one of these, and no album artist."""
    return db.column(
        f"""SELECT track_id FROM tags WHERE album_artist IS NULL AND album_key IN
            (SELECT album_key FROM tags WHERE track_id {IN_LIST} AND album_artist IS NULL)""",
        (listed(ids),),
    )
