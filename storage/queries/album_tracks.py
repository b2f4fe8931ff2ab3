"""Reading tracks with only the fields that are needed to tell which folders are albums."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ..database import IN_LIST, Database, decode_path, to_json_list
from ..scanned.folders import IN_SUBTREE, subtree


class AlbumTrack(NamedTuple):
    """A track whose file is present, with its location and its album.

    `album` and `title` are folded, which means without case or accents. `album` is empty for a
    track without that tag.
    """

    id: int
    folder: str
    name: str  # of the file
    sheet: str | None  # for a song, the name of its cue sheet or of the image that holds it
    album: str
    album_id: int  # equal for one album by one artist, and -1 without an album
    artist_id: int  # -1 without an artist
    compilation: bool
    title: str
    analysed: bool
    has_features: bool

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.name)


def _select(db: Database, condition: str, *parameters: object) -> list[AlbumTrack]:
    rows = db.execute(
        f"""SELECT tracks.id, folders.path, name,
                   CASE WHEN part_position THEN coalesce(part_sheet, name) END,
                   coalesce(album, ''), coalesce(album_id, -1),
                   coalesce(artist_id, -1), compilation, coalesce(title, ''), state = 'analysed',
                   recording NOTNULL
            FROM folders JOIN tracks ON folder_id = folders.id
            LEFT JOIN listings ON track_id = tracks.id
            WHERE missing_at IS NULL AND {condition}""",
        parameters,
    )
    return [
        AlbumTrack(track, os.fsdecode(folder), os.fsdecode(name), decode_path(sheet), *other_fields)
        for track, folder, name, sheet, *other_fields in rows
    ]


def by_ids(db: Database, ids: Iterable[int]) -> list[AlbumTrack]:
    """Return those of these tracks whose files are present, in no particular order."""
    return _select(db, f"tracks.id {IN_LIST}", to_json_list(ids))


def below(db: Database, folder: str) -> list[AlbumTrack]:
    """Return the tracks in a folder and its subfolders."""
    return _select(db, IN_SUBTREE, *subtree(folder))


def in_inboxes(db: Database) -> list[AlbumTrack]:
    """Return the tracks in all folders that have the role of an inbox."""
    return _select(db, "role = 'inbox'")
