"""The tags that were read from each file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from ...conventions.spelling import fold, song_key, valid_unicode
from ..database import IN_LIST, Database, Row, from_json_list, to_json_list
from .folders import IN_SUBTREE, subtree


@dataclass(frozen=True, slots=True)
class Tags:
    """A file's tags, and the properties of its audio that its header states."""

    artists: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    personnel: tuple[str, ...] = ()  # other credited people, such as composers
    lyric_words: tuple[str, ...] = ()  # the most frequent words of the lyrics
    album_artists: tuple[str, ...] = ()  # empty unless the album has several
    title: str | None = None
    album_artist: str | None = None  # the name under which the album is listed
    album: str | None = None
    compilation: bool = False
    disc: int | None = None
    number: int | None = None  # the track number
    year: int | None = None
    bpm: float | None = None
    key: str | None = None
    duration: float | None = None
    bitrate: int | None = None
    lossless: bool = False
    decoded_bitrate: int | None = None  # of a lossless file, as if it were not compressed
    rating: float | None = None  # stars from 0 to 5
    garbled: bool = False  # some text is in an encoding that only the user can name


@dataclass(frozen=True, slots=True)
class TaggedFile:
    """A track's tags, together with its location and the facts that identify its file."""

    track: int
    folder: str
    stem: str  # the file's name without its extension
    mtime: int
    missing: bool
    in_inbox: bool
    sound: bytes | None  # a hash of the encoded audio
    song: str | None  # a key made from the artist and the title
    tags: Tags


FIELDS = tuple(field.name for field in fields(Tags))
COLUMNS = ", ".join(f"tags.{name}" for name in FIELDS)
_LIST_FIELD_COUNT = 5  # The first fields of `Tags` are tuples, which are stored as JSON lists.


def from_row(row: Row) -> Tags:
    """Return the tags in a row of `COLUMNS`, which an outer join may have left null."""
    if row[0] is None:
        return Tags()
    return Tags(*map(from_json_list, row[:_LIST_FIELD_COUNT]), *row[_LIST_FIELD_COUNT:])  # type: ignore[arg-type]


def of(db: Database, ids: Iterable[int]) -> dict[int, Tags]:
    """Return the tags of each of these tracks that has been probed, by track id."""
    rows = db.execute(
        f"SELECT track_id, {COLUMNS} FROM tags WHERE track_id {IN_LIST}", (to_json_list(ids),)
    )
    return {row[0]: from_row(row[1:]) for row in rows}


def below(db: Database, folder: str, limit: int) -> list[TaggedFile]:
    """Return up to `limit` present tracks in or below a folder whose tags have been read."""
    return _files(
        db,
        f"""folders CROSS JOIN tracks ON folder_id = folders.id JOIN tags ON track_id = tracks.id
            WHERE {IN_SUBTREE} AND missing_at IS NULL LIMIT ?""",
        (*subtree(folder), limit),
    )


def with_same_song(db: Database, files: Sequence[TaggedFile]) -> list[TaggedFile]:
    """Return the tracks that have the same artist and title as one of `files`.

    For a file without those tags, return the tracks with the same file name, ignoring the
    extension.
    """
    from_clause = (
        "tags JOIN tracks ON track_id = tracks.id JOIN folders ON folder_id = folders.id WHERE"
    )
    matches = _files(
        db, f"{from_clause} song_key {IN_LIST}", (to_json_list(f.song for f in files if f.song),)
    )
    if stems := [f"{valid_unicode(file.stem)}." for file in files if not file.song]:
        by_stem = f"SELECT id FROM tracks WHERE rtrim(name, replace(name, '.', '')) {IN_LIST}"
        matches += _files(db, f"{from_clause} track_id IN ({by_stem})", (to_json_list(stems),))
    return list({file.track: file for file in matches}.values())


def _files(db: Database, from_clause: str, parameters: Sequence[object]) -> list[TaggedFile]:
    rows = db.execute(
        f"""SELECT track_id, path, name, mtime, missing_at IS NOT NULL, role = 'inbox', sound,
                   song_key, {COLUMNS} FROM {from_clause}""",
        parameters,
    )
    return [
        TaggedFile(
            track, os.fsdecode(folder), os.fsdecode(os.path.splitext(name)[0]), mtime, missing,
            in_inbox, sound, song, from_row(tuple(tags)),
        )
        for track, folder, name, mtime, missing, in_inbox, sound, song, *tags in rows
    ]  # fmt: skip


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
            *map(to_json_list, values[:_LIST_FIELD_COUNT]),
            *values[_LIST_FIELD_COUNT:],
        ),
    )


def mark_all_outdated(db: Database) -> int:
    """Queue every track to have its tags read again, and return the number of tracks."""
    return db.execute("UPDATE tracks SET probed = 0").rowcount


def garbled_count(db: Database) -> int:
    """Count the present tracks whose tags look garbled."""
    sql = """SELECT count(*) FROM tags CROSS JOIN tracks ON id = track_id
             WHERE garbled AND missing_at IS NULL"""
    return int(db.value(sql))


def with_same_album_title(db: Database, ids: Iterable[int]) -> list[int]:
    """Return the ids of all tracks that have the same album title as one of these tracks."""
    return db.column(
        f"""SELECT track_id FROM tags WHERE album_key IN
            (SELECT album_key FROM tags WHERE track_id {IN_LIST})""",
        (to_json_list(ids),),
    )
