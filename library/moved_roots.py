"""Recognising a folder as the new place of a root that has vanished.

A root that has moved cannot be told from a copy of one that is unplugged. The folder therefore
gets a copy of the library, and the original stays as it is in case its root comes back.
"""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..engine.disk import DiskReader, OfflineError
from ..engine.state_dirs import StateDirs
from ..storage import backups, facts
from ..storage.database import Database
from ..storage.errors import TunetreeError, is_full
from ..storage.scanned import files
from ..storage.scanned.files import Stat, TrackFile
from ..storage.user_data import exports

# Tracks that are looked for in a folder, of which most must be there if it holds their library.
SAMPLE_SIZE = 30


@dataclass(frozen=True)
class Match:
    """A library whose tracks lie in a folder."""

    state_dirs: StateDirs
    same_files: bool  # they are the very files that it last saw, and not copies of them


def best_match(root: str, homes: Iterable[StateDirs]) -> StateDirs | None:
    """Return the library that a folder continues, among those whose tracks lie nowhere else.

    One that knows the very files comes first, and then one that has not been copied since.
    """
    matches = filter(None, (_match(state_dirs, root) for state_dirs in homes))
    best = max(
        matches, key=lambda m: (m.same_files, not m.state_dirs.successor.exists()), default=None
    )
    return best.state_dirs if best else None


def _match(state_dirs: StateDirs, root: str) -> Match | None:
    try:
        with closing(Database(state_dirs.database)) as db:
            sample = [f for f in files.sample(db, SAMPLE_SIZE) if not os.path.isabs(f.path)]
            if facts.root(db) != root and _look_for(db, sample, facts.root(db)):
                return None
            pairs = _look_for(db, sample, root)
    except (sqlite3.Error, TunetreeError) as error:
        if isinstance(error, sqlite3.Error) and is_full(error):
            raise  # the library may well match once there is room to open it
        return None
    arrived = sum(before.size == now.size for before, now in pairs)
    # Unlike the time of modification, no program can carry this time over to a copy.
    same = sum(before.ctime == now.ctime for before, now in pairs)
    return Match(state_dirs, 2 * same > len(sample)) if 2 * arrived > len(sample) else None


def _look_for(db: Database, sample: list[TrackFile], root: str) -> list[tuple[Stat, Stat]]:
    """Return the recorded and the present state of each file that is found below a root."""

    def read() -> list[tuple[Stat, Stat]]:
        found = []
        for file in sample:
            with suppress(OSError):
                found.append((file.stat, Stat.of(Path(root, file.path).stat())))
        return found

    try:
        return DiskReader(db).read(read)
    except OfflineError:  # the disk does not answer
        return []


def copy_library(source: StateDirs, target: StateDirs) -> None:
    """Make one library a copy of another. What the user gave the target is backed up first."""
    if target.database.exists():
        target.backups.mkdir(exist_ok=True)
        with closing(Database(target.database)) as db:
            backups.write(db, target.backups / time.strftime("replaced-%Y-%m-%d-%H%M%S.backup"))
    with closing(Database(source.database)) as db:
        db.copy_to(target.database)
    shutil.rmtree(target.cache, ignore_errors=True)
    with suppress(OSError):  # a cache that is absent or incomplete is rebuilt
        shutil.copytree(source.cache, target.cache)


def reclaim_exports(original: StateDirs, copies: Iterable[StateDirs]) -> None:
    """Let a library that is back write its kept exports again, and stop its copies doing so."""
    with closing(Database(original.database)) as db:
        kept = exports.every(db)
        for export in kept:
            exports.keep(db, replace(export, revision=-1))
    for copy in copies:
        with suppress(sqlite3.Error, TunetreeError), closing(Database(copy.database)) as db:
            for export in kept:
                exports.drop(db, export.target)
