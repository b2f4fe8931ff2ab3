"""The tags that were read from each file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from ...conventions.spelling import fold, song_key, valid_unicode
from ..database import IN_LIST, Database, Row, listed, unlisted
from .folders import IN_SUBTREE, subtree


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


@dataclass(frozen=True, slots=True)
class TaggedFile:
    """A track that has been read, and where it lies."""

    track: int
    folder: str
    stem: str
    mtime: int
    missing: bool
    in_inbox: bool
    sound: bytes | None
    song: str | None
    tags: Tags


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


def below(db: Database, folder: str, limit: int) -> list[TaggedFile]:
    """Return some of the present tracks in a folder and its subfolders that have been read."""
    return _files(
        db,
        f"""folders CROSS JOIN tracks ON folder_id = folders.id JOIN tags ON track_id = tracks.id
            WHERE {IN_SUBTREE} AND missing_at IS NULL LIMIT ?""",
        (*subtree(folder), limit),
    )


def namesakes(db: Database, files: Sequence[TaggedFile]) -> list[TaggedFile]:
    """Return the tracks with the song of one of these or, where it has none, its file's stem."""
    source = "tags JOIN tracks ON track_id = tracks.id JOIN folders ON folder_id = folders.id WHERE"
    found = _files(db, f"{source} song_key {IN_LIST}", (listed(f.song for f in files if f.song),))
    if stems := [f"{valid_unicode(file.stem)}." for file in files if not file.song]:
        by_stem = f"SELECT id FROM tracks WHERE rtrim(name, replace(name, '.', '')) {IN_LIST}"
        found += _files(db, f"{source} track_id IN ({by_stem})", (listed(stems),))
    return list({file.track: file for file in found}.values())


def _files(db: Database, source: str, parameters: Sequence[object]) -> list[TaggedFile]:
    rows = db.execute(
        f"""SELECT track_id, path, name, mtime, missing_at IS NOT NULL, role = 'inbox', sound,
                   song_key, {COLUMNS} FROM {source}""",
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
            *map(listed, values[:_LISTS]),
            *values[_LISTS:],
        ),
    )


def album_mates(db: Database, ids: Iterable[int]) -> list[int]:
    """Return the tracks whose album has the name of one of these."""
    return db.column(
        f"""SELECT track_id FROM tags WHERE album_key IN
            (SELECT album_key FROM tags WHERE track_id {IN_LIST})""",
        (listed(ids),),
    )
