"""Writing what changed on disk into the database."""

from ...storage.database import Database
from ...storage.scanned import files
from ..folders import FolderTree, Move
from .stat_matching import ScanChanges


def apply_scan_changes(
    db: Database,
    folder_tree: FolderTree,
    changes: ScanChanges,
    now: float,
    relocated: dict[str, str],
) -> list[Move]:
    """Store the changes to files and folders, and infer the affected folders' roles again.

    `relocated` maps the old path of each renamed or moved folder to its new path. Return a move for
    each of `changes.moved`, which the caller may turn into lessons.
    """
    before = [folder_tree.chain(track.folder) for track, _ in changes.moved]
    folder_tree.relocate(relocated)
    pairs = [*changes.changed, *changes.moved]
    for track, file in pairs:
        files.update(db, track.track, file, folder_tree.ensure(file.folder).id, now)
    files.set_stats(db, {track.track: file.stat for track, file in changes.remounted})
    added = [files.add(db, file, folder_tree.ensure(file.folder).id, now) for file in changes.added]
    missing = [track.track for track in changes.missing]
    files.mark_missing(db, missing, now)
    moved_or_returned = [
        track.track
        for track, file in (*pairs, *changes.remounted)
        if track.missing_at or track.path != file.path
    ]
    files.touch(db, added + missing + moved_or_returned)
    returned = {file.folder for track, file in changes.remounted if track.missing_at}
    folder_tree.refresh_roles(entered=returned | {file.folder for _, file in changes.moved})
    return [
        Move(track.track, chain, folder_tree.chain(file.folder), now)
        for chain, (track, file) in zip(before, changes.moved, strict=True)
    ]
