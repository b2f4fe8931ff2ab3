"""Removing the tracks of deleted files from the library permanently."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...engine.disk import FILE_STILL_EXISTS, DiskReader, Reachability
from ...storage import facts
from ...storage.scanned import files
from .. import engine_requests
from ..library import Library
from . import backups


@dataclass(frozen=True)
class PurgePlan:
    """The ids of the missing tracks to purge, and how many others are kept for each reason."""

    tracks: Sequence[int]
    spared: Mapping[str, int]


def plan(library: Library, *, unreachable: bool = False) -> PurgePlan:
    """Choose the missing tracks whose files were deleted.

    With `unreachable`, also choose those whose files may be on a disk that is unplugged. A track
    whose file still exists, as in an ignored folder, is never chosen.
    """
    DiskReader(library.db).check()
    reachability = Reachability(library.db)
    tracks: list[int] = []
    spared: Counter[str] = Counter()
    for track in files.missing(library.db):
        reason = reachability.why_not_deleted(track)
        if reason is None or (unreachable and reason != FILE_STILL_EXISTS):
            tracks.append(track.track)
        else:
            spared[reason] += 1
    return PurgePlan(tracks, spared)


def purge(library: Library, planned: PurgePlan) -> tuple[int, Path]:
    """Write a backup, and then delete the planned tracks that are still missing.

    Return how many were deleted, and the backup's path.
    """
    db, backup = library.db, backups.backup_before_purge(library)
    with db.writing():
        missing = [file.track for file in files.by_ids(db, planned.tracks) if file.missing_at]
        files.purge(db, missing)
        facts.mark_changed(db, "lesson_tick")
    engine_requests.wait_for(library, "update")
    return len(missing), backup
