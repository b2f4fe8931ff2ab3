"""The cue sheets that lie in the library's folders, and the images that they describe."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..database import Database
from .files import Stat, join_path

_IN_FOLDER = "folder_id IN (SELECT id FROM folders WHERE path = ?1)"


class ImageSheet(NamedTuple):
    """The sheet beside an image: its name, its bytes, and the image's index among its files."""

    name: str
    content: bytes
    file: int


def _key(path: str) -> tuple[bytes, bytes]:
    return os.path.split(os.fsencode(path))


def stats(db: Database) -> dict[str, Stat]:
    """Return the stat that each sheet had when it was read, by its path."""
    rows = db.execute("SELECT folder, name, inode, size, mtime, ctime FROM cue_sheets")
    return {join_path(row[0], row[1]): Stat(*row[2:]) for row in rows}


def save(db: Database, path: str, stat: Stat, content: bytes) -> None:
    """Store a sheet. If its bytes are new, its images are queued to be probed again."""
    folder, name = _key(path)
    db.execute(
        f"""UPDATE tracks SET probed = 0 WHERE {_IN_FOLDER}
            AND name IN (SELECT name FROM cue_images WHERE folder = ?1 AND sheet = ?2)
            AND ?3 IS NOT (SELECT content FROM cue_sheets WHERE folder = ?1 AND name = ?2)""",
        (folder, name, content),
    )
    db.execute(
        "REPLACE INTO cue_sheets VALUES (?, ?, ?, ?, ?, ?, NULL, ?)", (folder, name, *stat, content)
    )


def delete(db: Database, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM cue_sheets WHERE folder = ? AND name = ?", map(_key, paths))


def folders_with_sheets(db: Database) -> set[str]:
    """Return the folders that hold a sheet, or an image that had one."""
    paths = db.column("SELECT folder FROM cue_sheets UNION SELECT folder FROM cue_images")
    return set(map(os.fsdecode, paths))


def contents(db: Database, folder: str) -> dict[str, bytes]:
    """Return the bytes of each sheet in a folder, by name."""
    sql = "SELECT name, content FROM cue_sheets WHERE folder = ?"
    return {os.fsdecode(name): data for name, data in db.execute(sql, (os.fsencode(folder),))}


def audio_names(db: Database, folder: str) -> set[str]:
    """Return the names of the audio files that are present in a folder."""
    sql = f"SELECT name FROM tracks WHERE {_IN_FOLDER} AND missing_at IS NULL"
    return set(map(os.fsdecode, db.column(sql, (os.fsencode(folder),))))


def set_errors(db: Database, folder: str, errors: Mapping[str, str | None]) -> None:
    """Store what is wrong with each of a folder's sheets, by name."""
    db.executemany(
        "UPDATE cue_sheets SET error = ? WHERE folder = ? AND name = ?",
        [(error, os.fsencode(folder), os.fsencode(name)) for name, error in errors.items()],
    )


def set_images(db: Database, folder: str, images: Mapping[str, tuple[str, int]]) -> None:
    """Store the sheet's name and the file's index for each image of a folder, by its name.

    A file that gains, loses or changes its sheet is queued to be probed again.
    """
    path = os.fsencode(folder)
    old = set(db.execute("SELECT * FROM cue_images WHERE folder = ?", (path,)))
    new = {(path, os.fsencode(name), os.fsencode(s), i) for name, (s, i) in images.items()}
    db.executemany(
        "DELETE FROM cue_images WHERE folder = ? AND name = ?", [row[:2] for row in old - new]
    )
    db.executemany("INSERT INTO cue_images VALUES (?, ?, ?, ?)", new - old)
    db.executemany(
        f"UPDATE tracks SET probed = 0 WHERE {_IN_FOLDER} AND name = ?2",
        [row[:2] for row in old ^ new],
    )


def of_image(db: Database, path: str) -> ImageSheet | None:
    """Return the sheet that lies beside an audio file and describes it, if there is one."""
    row = db.execute(
        """SELECT sheet, content, file FROM cue_images AS image JOIN cue_sheets
           ON cue_sheets.folder = image.folder AND cue_sheets.name = sheet
           WHERE image.folder = ? AND image.name = ?""",
        _key(path),
    ).fetchone()
    return ImageSheet(os.fsdecode(row[0]), row[1], row[2]) if row else None


def errors(db: Database) -> dict[str, str]:
    """Return why each broken sheet is not used, by the path of the sheet or of its image."""
    rows = db.execute(
        """SELECT folder, name, error FROM cue_sheets WHERE error NOTNULL
           UNION SELECT path, name, sheet_error FROM tracks INDEXED BY tracks_with_sheet_error
           CROSS JOIN folders ON folders.id = folder_id
           WHERE sheet_error NOTNULL AND missing_at IS NULL"""
    )
    return {join_path(folder, name): error for folder, name, error in rows}
