"""Forgetting deleted tracks for good."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...engine.disk import STILL_THERE, DiskReader, Reachability
from ...storage import facts
from ...storage.scanned import files
from .. import engine_requests
from ..library import Library
from . import backups


@dataclass(frozen=True)
class PurgePlan:
    tracks: Sequence[int]  # to be forgotten
    spared: Mapping[str, int]  # how many missing tracks stay, for each reason


def plan(library: Library, *, unreachable: bool = False) -> PurgePlan:
    """Choose the missing tracks whose files are deleted, or also those that are `unreachable`."""
    DiskReader(library.db).check()
    reach = Reachability(library.db)
    tracks: list[int] = []
    spared: Counter[str] = Counter()
    for track in files.missing(library.db):
        obstacle = reach.obstacle(track)
        if obstacle is None or (unreachable and obstacle != STILL_THERE):
            tracks.append(track.track)
        else:
            spared[obstacle] += 1
    return PurgePlan(tracks, spared)


def purge(library: Library, planned: PurgePlan) -> tuple[int, Path]:
    """Forget the planned tracks that are still missing. Return how many, and the backup's path."""
    db, backup = library.db, backups.backup_before_purge(library)
    with db.writing():
        missing = [file.track for file in files.by_ids(db, planned.tracks) if file.missing_at]
        files.purge(db, missing)
        facts.mark(db, "lesson_tick")
    engine_requests.wait_for(library, "update")
    return len(missing), backup
