"""Writing what changed on disk into the database."""

from ...storage.database import Database
from ...storage.scanned import files
from ..folders import FolderTree, Move
from .stat_matching import Changes


def apply_scan_changes(
    db: Database, folder_tree: FolderTree, changes: Changes, now: float, relocated: dict[str, str]
) -> list[Move]:
    """Apply changes that were matched by stat. Return the moves, from which one may learn."""
    before = [folder_tree.chain(was.folder) for was, _ in changes.moved]
    folder_tree.relocate(relocated)
    pairs = [*changes.changed, *changes.moved]
    for was, file in pairs:
        files.update(db, was.track, file, folder_tree.ensure(file.folder).id, now)
    files.set_stats(db, {was.track: file.stat for was, file in changes.remounted})
    added = [files.add(db, file, folder_tree.ensure(file.folder).id, now) for file in changes.added]
    lost = [was.track for was in changes.missing]
    files.mark_missing(db, lost, now)
    shifted = [
        was.track
        for was, file in (*pairs, *changes.remounted)
        if was.missing_at or was.path != file.path
    ]
    files.touch(db, added + lost + shifted)
    returned = {file.folder for was, file in changes.remounted if was.missing_at}
    folder_tree.refresh_roles(entered=returned | {file.folder for _, file in changes.moved})
    return [
        Move(was.track, chain, folder_tree.chain(file.folder), now)
        for chain, (was, file) in zip(before, changes.moved, strict=True)
    ]
