"""Backups: a database of our own format that holds only what the user gave.

Being one, it passes through the same migrations as a library, and so opens in every later release.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .database import Database
from .errors import TunetreeError
from .scanned import fingerprints
from .user_data import history

_REBUILT = (
    "suggestions",
    "members",
    "listings",
    "features",
    "requests",
    "exports",
    "newly_missing",
    "former_files",
)


def write(db: Database, target: Path) -> None:
    if os.path.lexists(target) and not _is_backup(target):
        raise TunetreeError(f"{target} exists and is not a backup; choose another name")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        draft = Path(folder, "backup")
        db.copy_to(draft)
        with closing(Database(draft)) as copy:
            with copy.writing():
                tracks = copy.column("SELECT id FROM tracks")
                fingerprints.keep(copy, history.tracks_with_history(copy, tracks))
                # A header's duration may be an estimate, and the decoder's is what is compared.
                copy.execute(
                    """UPDATE tags SET duration = analyses.duration FROM tracks, analyses
                       WHERE tracks.id = track_id AND analyses.id = analysis_id"""
                )
                copy.execute("UPDATE tracks SET analysis_id = NULL, recording = NULL")
                copy.execute("UPDATE views SET model = NULL, report = '{}'")
                for table in (*_REBUILT, "analyses", "groups", "facts"):
                    copy.execute(f"DELETE FROM {table}")
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("VACUUM")
        draft.replace(target)


def _is_backup(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as other:
            other.execute("SELECT 1 FROM lesson_tracks")
            return not other.execute("SELECT 1 FROM facts").fetchall()
    except sqlite3.Error:
        return False


@contextmanager
def opened(source: Path, *, scratch: Path) -> Iterator[Database]:
    """Open a copy of a backup, in today's format. The copy lies in `scratch` meanwhile."""
    source.stat()
    if not _is_backup(source):
        raise TunetreeError(f"{source} is not a backup; make one with `tunetree backup`")
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        copy = shutil.copyfile(source, Path(folder, "backup"))
        with closing(Database(copy)) as backup:
            yield backup
