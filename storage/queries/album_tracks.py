"""Tracks and folders, with just enough about each to tell which folders are albums."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ..database import IN_LIST, Database, listed
from ..scanned.folders import IN_SUBTREE, subtree


class AlbumTrack(NamedTuple):
    """A present track. Its album and title are folded, and the album is empty without a tag."""

    id: int
    folder: str
    name: str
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
        f"""SELECT tracks.id, folders.path, name, coalesce(album, ''), coalesce(album_id, -1),
                   coalesce(artist_id, -1), compilation, coalesce(title, ''), state = 'analysed',
                   recording NOTNULL
            FROM folders JOIN tracks ON folder_id = folders.id
            LEFT JOIN listings ON track_id = tracks.id
            WHERE missing_at IS NULL AND {condition}""",
        parameters,
    )
    return [AlbumTrack(row[0], os.fsdecode(row[1]), os.fsdecode(row[2]), *row[3:]) for row in rows]


def by_ids(db: Database, ids: Iterable[int]) -> list[AlbumTrack]:
    return _select(db, f"tracks.id {IN_LIST}", listed(ids))


def below(db: Database, folder: str) -> list[AlbumTrack]:
    """Return the tracks in a folder and its subfolders."""
    return _select(db, IN_SUBTREE, *subtree(folder))


def in_inboxes(db: Database) -> list[AlbumTrack]:
    return _select(db, "role = 'inbox'")
