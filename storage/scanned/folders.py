"""Folders, under ids that outlive a rename."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ..database import IN_LIST, Database, listed

Role = Literal["taste", "catalog", "inbox", "ignore"]
ROLES: tuple[Role, ...] = ("taste", "catalog", "inbox", "ignore")
# How a folder's name compares with the artists and albums of the tracks below it.
Likeness = Literal["unread", "untagged", "similar", "different"]

# Matches a folder and all below it, given the parameters from `subtree`.
IN_SUBTREE = "(folders.path = ? OR (folders.path > ? AND folders.path < ?))"


@dataclass(frozen=True, slots=True)
class Folder:
    id: int
    path: str
    inode: int = 0
    mirrors: bool = False
    release: bool = False
    role: Role = "inbox"
    chosen_role: Role | None = None
    taste_id: int | None = None
    likeness: Likeness = "unread"
    container: bool = False
    transcoded: bool = False


@dataclass(frozen=True, slots=True)
class Contents:
    """The tracks directly in one folder. Missing ones count, so an unplugged disk changes none."""

    path: str
    in_inbox: bool
    filed: bool
    tracks: int
    pending: int
    guessed: int
    moved: int  # put there by the user, as a lesson records


def subtree(path: str) -> tuple[bytes, bytes, bytes]:
    raw = os.fsencode(path)
    return raw, raw + b"/", raw + b"0"  # "0" is the byte after "/"


def _select(db: Database, condition: str, parameters: tuple[object, ...] = ()) -> list[Folder]:
    rows = db.execute(
        f"""SELECT id, path, inode, mirrors, release, role, chosen_role, taste_id, likeness,
                   container, transcoded FROM folders WHERE {condition} ORDER BY path""",
        parameters,
    )
    return [Folder(row[0], os.fsdecode(row[1]), *row[2:]) for row in rows]


def every(db: Database) -> list[Folder]:
    """Return all folders, parents first. Those that once held a track are kept."""
    return _select(db, "true")


def below(db: Database, path: str) -> list[Folder]:
    """Return a folder and all below it."""
    return _select(db, IN_SUBTREE, subtree(path))


def children(db: Database, path: str) -> list[Folder]:
    raw, low, high = subtree(path) if path else (b"", b"", b"\xff\xff\xff\xff")
    condition = "path > ? AND path < ? AND NOT instr(substr(path, ?), x'2f')"
    return _select(db, condition, (low, high, len(raw) + 2))


def chosen(db: Database) -> list[Folder]:
    return _select(db, "chosen_role IS NOT NULL")


def ignored(db: Database) -> frozenset[str]:
    return frozenset(folder.path for folder in chosen(db) if folder.chosen_role == "ignore")


def outside_inboxes(db: Database) -> list[str]:
    return [f.path for f in chosen(db) if os.path.isabs(f.path) and f.chosen_role == "inbox"]


def paths(db: Database, ids: Iterable[int]) -> dict[int, str]:
    return {folder.id: folder.path for folder in _select(db, f"id {IN_LIST}", (listed(ids),))}


def by_paths(db: Database, paths: Iterable[str]) -> dict[str, Folder]:
    found = (_select(db, "path = ?", (os.fsencode(path),)) for path in paths)
    return {folder.path: folder for one in found for folder in one}


def holding(db: Database, tracks: Iterable[int]) -> dict[int, Folder]:
    """Return the folder of each of these tracks that is present."""
    sql = f"SELECT id, folder_id FROM tracks WHERE missing_at IS NULL AND id {IN_LIST}"
    ids = dict(db.execute(sql, (listed(tracks),)))
    found = {f.id: f for f in _select(db, f"id {IN_LIST}", (listed(set(ids.values())),))}
    return {track: found[folder] for track, folder in ids.items()}


def tastes(db: Database) -> list[Folder]:
    """Return the taste folders that have a track somewhere below them, parents first."""
    return _select(
        db,
        """taste_id = id AND EXISTS (
            SELECT 1 FROM folders AS below JOIN tracks ON tracks.folder_id = below.id
            WHERE (below.path = folders.path OR (below.path > CAST(folders.path || '/' AS BLOB)
                                             AND below.path < CAST(folders.path || '0' AS BLOB)))
              AND missing_at IS NULL)""",
    )


def track_counts(db: Database) -> dict[int, int]:
    """Return how many present tracks lie directly in each folder."""
    return dict(
        db.execute("SELECT folder_id, count(*) FROM tracks WHERE missing_at IS NULL GROUP BY 1")
    )


def unspecific(db: Database) -> list[Folder]:
    """Return the folders that are neither an inbox nor an artist's or album's, parents first."""
    return _select(db, "transcoded OR (role IN ('taste', 'catalog') AND NOT release)")


def contents(db: Database) -> list[Contents]:
    """Return the contents of each folder that has a track."""
    moved = dict(
        db.execute(
            """SELECT tracks.folder_id, count(*) FROM lessons
               CROSS JOIN lesson_tracks ON lesson_id = lessons.id
               CROSS JOIN tracks ON tracks.id = track_id
               WHERE kind = 'move' AND superseded_by IS NULL AND NOT guessed GROUP BY 1"""
        )
    )
    rows = db.execute(
        """SELECT folders.id, path, role = 'inbox', taste_id IS NOT NULL, count(*),
                  sum(state = 'pending'), sum(guessed)
           FROM folders CROSS JOIN tracks ON folder_id = folders.id GROUP BY folders.id"""
    )
    return [
        Contents(os.fsdecode(path), inbox, filed, tracks, pending, guessed, moved.get(folder, 0))
        for folder, path, inbox, filed, tracks, pending, guessed in rows
    ]


def add(db: Database, path: str) -> Folder:
    return Folder(db.insert("INSERT INTO folders (path) VALUES (?)", (os.fsencode(path),)), path)


def save(db: Database, folder: Folder) -> None:
    db.execute(
        """UPDATE folders SET mirrors = ?, release = ?, role = ?, chosen_role = ?, taste_id = ?,
                              likeness = ?, container = ?, transcoded = ? WHERE id = ?""",
        (
            folder.mirrors,
            folder.release,
            folder.role,
            folder.chosen_role,
            folder.taste_id,
            folder.likeness,
            folder.container,
            folder.transcoded,
            folder.id,
        ),
    )


def rename(db: Database, paths: Mapping[int, str]) -> None:
    """Give folders new paths. One that stood at such a path before merges into the newcomer."""
    for folder_id, path in paths.items():
        raw = os.fsencode(path)
        for old in db.column("SELECT id FROM folders WHERE path = ?", (raw,)):
            if old not in paths:
                _merge(db, old, folder_id)
        db.execute("UPDATE folders SET path = ? WHERE id = ?", (raw, folder_id))


def _merge(db: Database, old: int, new: int) -> None:
    db.execute(
        """UPDATE folders SET chosen_role = coalesce(
               (SELECT chosen_role FROM folders WHERE id = ?), chosen_role) WHERE id = ?""",
        (old, new),
    )
    db.execute("UPDATE tracks SET folder_id = ? WHERE folder_id = ?", (new, old))
    db.execute("UPDATE lessons SET folder_id = ? WHERE folder_id = ?", (new, old))
    db.execute("UPDATE folders SET taste_id = NULL WHERE taste_id = ?", (old,))
    db.execute("DELETE FROM folders WHERE id = ?", (old,))


def set_inodes(db: Database, inodes: Mapping[str, int]) -> None:
    db.executemany(
        "UPDATE folders SET inode = ?2 WHERE path = ?1 AND inode != ?2",
        ((os.fsencode(path), inode) for path, inode in inodes.items()),
    )


def track_ids(db: Database, folder_ids: Iterable[int]) -> list[int]:
    return db.column(f"SELECT id FROM tracks WHERE folder_id {IN_LIST}", (listed(folder_ids),))
