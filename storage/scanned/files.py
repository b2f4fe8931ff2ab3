"""Tracks as files: where each lies, how it looked on disk, and what work it waits for."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .. import facts
from ..database import IN_LIST, Database, Row, listed
from ..user_data import history
from .folders import IN_SUBTREE, subtree


class Stat(NamedTuple):
    inode: int
    size: int
    mtime: int
    ctime: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stat":
        # Network file systems use all 64 bits of an inode, and SQLite's integers are signed.
        limit = 2**63
        return cls(
            status.st_ino % limit, status.st_size, status.st_mtime_ns % limit, status.st_ctime_ns
        )


@dataclass(frozen=True, slots=True)
class TrackFile:
    """A file as it was last seen. One that is not yet a track has only a path and a stat."""

    path: str
    stat: Stat
    track: int = 0
    added_at: float = 0.0
    missing_at: float | None = None
    probed: bool = False
    sound: bytes | None = None
    song: str | None = None
    duration: float | None = None
    analysed: bool = False
    recording: int | None = None
    guessed: bool = False
    fingerprint: bytes | None = None  # only read where it is needed; see `fingerprints.of`

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)


_SIGHTINGS = """
    SELECT folders.path, name, tracks.inode, size, mtime, ctime, tracks.id, added_at, missing_at,
           probed, tracks.sound, song_key, coalesce(analyses.duration, tags.duration),
           analysis_id IS NOT NULL, recording, guessed
    FROM tracks JOIN folders ON folders.id = folder_id
    LEFT JOIN tags ON tags.track_id = tracks.id LEFT JOIN analyses ON analyses.id = analysis_id"""


def joined(folder: bytes, name: bytes) -> str:
    return os.fsdecode(folder + b"/" + name if folder else name)


def _select(db: Database, condition: str, *parameters: object) -> list[TrackFile]:
    rows = db.execute(f"{_SIGHTINGS} WHERE {condition}", parameters)
    return [TrackFile(joined(row[0], row[1]), Stat(*row[2:6]), *row[6:]) for row in rows]


def by_ids(db: Database, ids: Iterable[int]) -> list[TrackFile]:
    return _select(db, f"tracks.id {IN_LIST}", listed(ids))


def every(db: Database) -> list[TrackFile]:
    return _select(db, "true")


def missing(db: Database) -> list[TrackFile]:
    return _select(db, "state = 'missing' ORDER BY folders.path, name")


def at(db: Database, path: str) -> TrackFile | None:
    """Return the track at a path, preferring one that is present."""
    folder, name = os.path.split(os.fsencode(path))
    found = _select(db, "folders.path = ? AND name = ? ORDER BY missing_at", folder, name)
    return found[0] if found else None


def by_sound(db: Database, sound: bytes) -> list[TrackFile]:
    return _select(db, "tracks.sound = ? ORDER BY added_at", sound)


def sample(db: Database, count: int) -> list[TrackFile]:
    return _select(db, "missing_at IS NULL ORDER BY random() LIMIT ?", count)


def missing_of_size(db: Database, sizes: Iterable[int]) -> list[TrackFile]:
    return _select(db, f"state = 'missing' AND size {IN_LIST}", listed(sizes))


def any_missing(db: Database) -> bool:
    return db.value("SELECT 1 FROM tracks WHERE state = 'missing'") is not None


def any_in_root(db: Database) -> bool:
    sql = """SELECT 1 FROM tracks JOIN folders ON folders.id = folder_id
             WHERE missing_at IS NULL AND substr(path, 1, 1) IS NOT x'2f'"""
    return db.value(sql) is not None


def present(db: Database, scope: str | None = None) -> Iterator[tuple[str, int, Stat]]:
    """Yield the path, id and stat of each present track, or of those at or below a path."""
    sql = """SELECT folders.path, name, tracks.id, tracks.inode, size, mtime, ctime
             FROM tracks JOIN folders ON folders.id = folder_id WHERE missing_at IS NULL"""
    rows: Iterable[Row]
    if scope is None:
        rows = db.execute(sql)
    else:
        rows = db.execute(
            f"{sql} AND {IN_SUBTREE} UNION ALL {sql} AND folders.path = ? AND name = ?",
            (*subtree(scope), *os.path.split(os.fsencode(scope))),
        )
    return ((joined(row[0], row[1]), row[2], Stat(*row[3:])) for row in rows)


def touch(db: Database, ids: Iterable[int]) -> None:
    """Mark tracks as ones that the views must look at again."""
    if ids := list(ids):
        db.execute(
            f"UPDATE tracks SET touched = ? WHERE id {IN_LIST}", (facts.advance(db), listed(ids))
        )


def touched_since(db: Database, tick: int) -> list[int]:
    return db.column("SELECT id FROM tracks WHERE touched > ?", (tick,))


def count_touched_since(db: Database, tick: int) -> int:
    return int(db.value("SELECT count(*) FROM tracks WHERE touched > ?", (tick,)))


def _written_at(stat: Stat, now: float) -> float:
    return min(stat.ctime / 1e9, now)  # a file server's clock may run ahead


def add(db: Database, file: TrackFile, folder_id: int, now: float) -> int:
    return db.insert(
        """INSERT INTO tracks (folder_id, name, inode, size, mtime, ctime, added_at, written_at,
                               touched) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)""",
        (folder_id, os.fsencode(file.name), *file.stat, now, _written_at(file.stat, now)),
    )


def update(db: Database, track: int, file: TrackFile, folder_id: int, now: float) -> None:
    """Point a track at a file, which is to be probed again."""
    db.execute(
        """UPDATE tracks SET folder_id = ?, name = ?, inode = ?, size = ?, mtime = ?, ctime = ?,
                             written_at = ?, missing_at = NULL, probed = 0 WHERE id = ?""",
        (folder_id, os.fsencode(file.name), *file.stat, _written_at(file.stat, now), track),
    )


def set_stats(db: Database, stats: Mapping[int, Stat]) -> None:
    """Record that tracks are present under a new stat, with their contents unchanged."""
    db.executemany(
        """UPDATE tracks SET inode = ?, size = ?, mtime = ?, ctime = ?, missing_at = NULL
           WHERE id = ?""",
        ((*stat, track) for track, stat in stats.items()),
    )


def share_sound(db: Database, original: int, copy: int) -> None:
    """Give a copy that we made ourselves all that is known about its original."""
    columns = "sound, error, analysis_id, recording"
    db.execute(
        f"UPDATE tracks SET ({columns}) = (SELECT {columns} FROM tracks WHERE id = ?) WHERE id = ?",
        (original, copy),
    )


def mark_missing(db: Database, ids: Iterable[int], now: float) -> None:
    tracks = listed(ids)
    db.execute(f"UPDATE tracks SET missing_at = ? WHERE id {IN_LIST}", (now, tracks))
    db.execute("INSERT OR IGNORE INTO newly_missing SELECT value FROM json_each(?)", (tracks,))


def delete(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM tracks WHERE id {IN_LIST}", (listed(ids),))


def purge(db: Database, ids: Iterable[int]) -> None:
    """Delete tracks for good, with the analyses and answers that mean nothing without them."""
    ids = list(ids)
    db.execute(
        f"""DELETE FROM lessons WHERE kind IN ('closer', 'together', 'apart', 'feedback')
            AND id IN (SELECT lesson_id FROM lesson_tracks WHERE track_id {IN_LIST})""",
        (listed(ids),),
    )
    history.leave_to_copies(db, ids)
    delete(db, ids)
    for table in ("analyses", "fingerprints"):
        unused = f"NOT EXISTS (SELECT 1 FROM tracks WHERE sound = {table}.sound)"
        db.execute(f"DELETE FROM {table} WHERE {unused}")


def set_guessed(db: Database, ids: Iterable[int], guessed: bool) -> None:
    db.execute(f"UPDATE tracks SET guessed = ? WHERE id {IN_LIST}", (guessed, listed(ids)))


def state_counts(db: Database) -> dict[str, int]:
    return dict(db.execute("SELECT state, count(*) FROM tracks GROUP BY state"))
