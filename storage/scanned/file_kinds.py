"""The files that scans pass over, and the files that could be films but hold music.

Both are stored so that a file's headers are read only once. Covers, logs and the like are left out.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ...conventions.file_names import suffix
from ...conventions.spelling import valid_unicode
from ..database import Database, Row
from .folders import subtree


@dataclass(frozen=True, slots=True)
class FileKind:
    """Whether a file is music, and the size and mtime that it had when its headers were read.

    The two are 0 for a file that is passed over because of its name.
    """

    is_music: bool
    size: int = 0
    mtime: int = 0


def within(db: Database, scopes: Collection[str] | None) -> dict[str, FileKind]:
    """Return the stored files at or below the paths in `scopes`, or all if it is None."""
    sql = "SELECT path, is_music, size, mtime FROM file_kinds"
    rows: Iterable[Row]
    if scopes is None:
        rows = db.execute(sql)
    else:
        below = f"{sql} WHERE path = ? OR (path > ? AND path < ?)"
        rows = (row for scope in scopes for row in db.execute(below, subtree(scope)))
    return {os.fsdecode(row[0]): FileKind(*row[1:]) for row in rows}


def update(db: Database, *, save: Mapping[str, FileKind], remove: Iterable[str]) -> None:
    db.executemany("DELETE FROM file_kinds WHERE path = ?", ((os.fsencode(p),) for p in remove))
    db.executemany(
        "INSERT OR REPLACE INTO file_kinds VALUES (?, ?, ?, ?, ?)",
        (
            (os.fsencode(path), valid_unicode(suffix(path)), kind.is_music, kind.size, kind.mtime)
            for path, kind in save.items()
        ),
    )


def passed_over_counts(db: Database) -> dict[str, int]:
    """Return the number of files that are not music for each suffix, the most frequent first."""
    sql = "SELECT suffix, count(*) FROM file_kinds WHERE NOT is_music GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(db.execute(sql))
