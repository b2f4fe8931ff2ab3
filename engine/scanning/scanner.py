"""Scanning a library: walking its folders, and storing how they differ from the database."""

import logging
import os
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from ...conventions.progress import thread_tasks
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import cue_sheets, files, folders
from ...storage.scanned.files import Stat, TrackFile
from ..disk import DiskReader, Reachability, Walker, WalkResult
from ..folders import FolderTree, learn_from_manual_moves
from ..identity import is_deliberate, relink_replaced, relink_to_copies
from ..paths import ancestors
from .apply_changes import apply_scan_changes
from .folder_disks import record_departed_disks, record_folder_disks
from .passed_over import without_films
from .sheet_changes import read_changed_sheets, record_sheets
from .stat_matching import reconcile, relocated_folders

log = logging.getLogger(__name__)

# The number of new files that are stored at a time. Batches let a first scan show tracks at once,
# and let a move be handled without waiting for that scan to end.
BATCH = 2500


def _covers(scopes: Collection[str] | None, path: str) -> bool:
    """Say whether a path is at or below one of `scopes`. None and the root cover every path."""
    return scopes is None or any(above in scopes for above in ("", *ancestors(path)))


class Scanner:
    """Keeps a library's stored files and folders equal to those on disk.

    A scan has two steps. The walk reads the disk and needs no transaction. `record` then stores the
    differences.
    """

    def __init__(self, db: Database, disk: DiskReader) -> None:
        self._db, self._disk = db, disk
        self._walker = Walker("", (), (), ())
        self._unreadable: dict[str, str] = {}
        self._backlog: list[str] = []

    def take_backlog(self) -> list[str]:
        """Remove and return the paths of the next batch of new files that `record` postponed."""
        batch, self._backlog = self._backlog[:BATCH], self._backlog[BATCH:]
        return batch

    @property
    def outdated(self) -> bool:
        """Whether the paths of the ignored folders have changed, so that a full walk is needed."""
        return folders.ignored(self._db) != self._walker.ignored

    def paths_by_real_folder(self) -> dict[str, str]:
        """Return the library's path for the root, each outside inbox and each known linked folder.

        The keys are the real paths of those folders, with symbolic links resolved.
        """
        current = Walker.of(self._db, ())
        same = (current.root, current.inboxes) == (self._walker.root, self._walker.inboxes)
        return (self._walker.paths_by_real_folder if same else {}) | current.paths_by_real_folder

    def walk_everything(self, ignore: tuple[str, ...]) -> WalkResult:
        """List the whole library, skipping the globs in `ignore`. Raises OfflineError."""
        self._walker, self._backlog = Walker.of(self._db, ignore), []
        walked = self._walk_safely(self._walker.walk_everything)
        return without_films(self._db, self._disk, walked, None)

    def walk_paths(self, scopes: Collection[str]) -> WalkResult:
        """List the files at or below the paths in `scopes`. Raises OfflineError."""
        walked = self._walk_safely(lambda: self._walker.walk_paths(scopes))
        return without_films(self._db, self._disk, walked, scopes)

    def record(self, walked: WalkResult, scopes: Collection[str] | None) -> None:
        """Update the database from a walk of the paths in `scopes`, or of everything if it is None.

        At most `BATCH` new files are added. The caller gets the rest from `take_backlog`, and walks
        them again.
        """
        db = self._db

        def was_walked(path: str) -> bool:
            return _covers(scopes, path) and not _covers(walked.unreadable, path)

        self._report_unreadable(walked, scopes)
        unmatched_files = dict(walked.files)
        unmatched_tracks = {}
        for scope in (None,) if scopes is None else scopes:
            for path, track, stat in files.present(db, scope):
                if walked.files.get(path) == stat:
                    unmatched_files.pop(path, None)  # The songs of an image share their path.
                elif was_walked(path):
                    unmatched_tracks[track] = path
        if unmatched_tracks or unmatched_files:
            self._record_changes(walked, list(unmatched_tracks), unmatched_files, was_walked)
        record_sheets(db, walked, was_walked, [*unmatched_tracks.values(), *unmatched_files])
        record_folder_disks(db, walked)
        relink_to_copies(db)

    def _record_changes(
        self,
        walked: WalkResult,
        unmatched_tracks: list[int],
        unmatched_files: dict[str, Stat],
        was_walked: Callable[[str], bool],
    ) -> None:
        """Decide what happened to the tracks and files that differ, and store the result.

        `unmatched_tracks` are the ids of tracks whose files are not as stored, and
        `unmatched_files` are the files that no stored track describes exactly.
        """
        db, folder_tree = self._db, FolderTree(self._db)

        def stored_inode(path: str) -> int | None:
            return folder.inode if (folder := folder_tree.at(path)) else None

        def has_new_inode(path: str) -> bool:
            return path in walked.folders and stored_inode(path) not in (0, walked.folders[path])

        sizes = {stat.size for stat in unmatched_files.values()}
        known = files.by_ids(db, unmatched_tracks)
        known += self._moved_unnoticed(known, unmatched_files.values())
        changes = reconcile(
            known=known + files.missing_of_size(db, sizes),
            found=[TrackFile(path, unmatched_files[path]) for path in sorted(unmatched_files)],
            has_new_inode=has_new_inode,
            is_deleted=Reachability(db).is_deleted,
        )
        self._backlog += [file.path for file in changes.added[BATCH:]]
        changes = replace(changes, added=changes.added[:BATCH])
        relocated = relocated_folders(
            changes.moved,
            stored_inode=stored_inode,
            current_inodes=walked.folders,
            is_gone=lambda path: was_walked(path) and path not in walked.folders,
        )
        now = time.time()
        record_departed_disks(db, changes.missing, now)
        moves = apply_scan_changes(db, folder_tree, changes, now, relocated)
        paired = zip(moves, changes.moved, strict=True)
        learn_from_manual_moves(db, (move for move, pair in paired if is_deliberate(move, *pair)))
        relink_replaced(db, [file.track for file in changes.missing])
        counts = {kind: len(getattr(changes, kind)) for kind in vars(changes)}
        log.info(", ".join(f"{count} {kind}" for kind, count in counts.items() if count))

    def _moved_unnoticed(self, known: list[TrackFile], found: Iterable[Stat]) -> list[TrackFile]:
        """Return the tracks besides `known` that were renamed to one of the `found` files.

        While files are being moved, a walk can find one at its new path before the event for its
        old path has come, or find it at both. It would then be taken for a new file.
        """
        identities = {(stat.inode, stat.size, stat.mtime) for stat in found}
        inodes = {inode for inode, _, _ in identities} - {track.stat.inode for track in known}
        return [
            track
            for track in (files.present_with_inodes(self._db, inodes) if inodes else ())
            if (track.stat.inode, track.stat.size, track.stat.mtime) in identities
            and not os.path.lexists(os.path.join(self._walker.root, track.path))
        ]

    def _report_unreadable(self, walked: WalkResult, scopes: Collection[str] | None) -> None:
        """Update the notice that lists unreadable paths, keeping those outside `scopes`."""
        elsewhere = {
            path: reason for path, reason in self._unreadable.items() if not _covers(scopes, path)
        }
        self._unreadable = elsewhere | walked.unreadable
        root = self._walker.root
        lines = [f"{os.path.join(root, path)}: {why}" for path, why in self._unreadable.items()]
        facts.set_notice(self._db, "unreadable", "\0".join(sorted(lines)))

    def _walk_safely(self, walk: Callable[[], WalkResult]) -> WalkResult:
        """Run a walk, and raise OfflineError if the disk hangs or the root is gone afterwards.

        If the disk was unmounted during the walk, the result would make its tracks look deleted.
        """
        walker, known_sheets = self._walker, cue_sheets.stats(self._db)
        tasks = thread_tasks()
        with tasks.doing("looking for changes", "files") as task:

            def count_entries() -> int:
                tasks.update(task, completed=walker.entries_visited)
                return walker.entries_visited

            walked = self._disk.read(walk, count_entries)
        self._disk.read(
            lambda: read_changed_sheets(walker.root, walked, known_sheets),
            lambda: len(walked.sheet_contents),
        )
        self._disk.check()
        return walked
