"""Comparing the disk with the database."""

import logging
import os
import time
from collections.abc import Callable, Collection
from dataclasses import replace

from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import files, folders
from ...storage.scanned.files import Stat, TrackFile
from ..disk import DiskReader, Walker, WalkResult
from ..folders import FolderTree, learn_from_manual_moves
from ..identity import relink_replaced, relink_to_copies
from ..paths import ancestors
from .apply_changes import apply_scan_changes
from .folder_disks import record_departed_disks, record_folder_disks
from .stat_matching import reconcile, relocated_folders

log = logging.getLogger(__name__)

# New files that are listed at a time, so that a first scan shows at once and no move waits for it.
BATCH = 2500


def _covers(scopes: Collection[str] | None, path: str) -> bool:
    """Say whether a path is at or below one of these. None stands for everything."""
    return scopes is None or any(above in scopes for above in ancestors(path))


class Scanner:
    def __init__(self, db: Database, mount: DiskReader) -> None:
        self._db, self._mount = db, mount
        self._walker = Walker("", (), (), ())
        self._unreadable: dict[str, str] = {}
        self._backlog: list[str] = []

    def take_backlog(self) -> list[str]:
        batch, self._backlog = self._backlog[:BATCH], self._backlog[BATCH:]
        return batch

    @property
    def outdated(self) -> bool:
        """Whether a folder that is to be ignored has moved since the last whole walk."""
        return folders.ignored(self._db) != self._walker.ignored

    def entrances(self) -> dict[str, str]:
        """Return the real paths of the root, the outside inboxes and the linked folders met."""
        tops = Walker.of(self._db, ())
        same = (tops.root, tops.inboxes) == (self._walker.root, self._walker.inboxes)
        return (self._walker.entrances if same else {}) | tops.entrances

    def survey_everything(self, ignore: tuple[str, ...]) -> WalkResult:
        self._walker, self._backlog = Walker.of(self._db, ignore), []
        return self._survey(self._walker.everything)

    def survey(self, scopes: Collection[str]) -> WalkResult:
        return self._survey(lambda: self._walker.some(scopes))

    def record(self, survey: WalkResult, scopes: Collection[str] | None) -> None:
        """Bring the database in line with a survey of some paths, or of everything.

        New files beyond a batch are left in the backlog, to be surveyed again.
        """
        db = self._db

        def surveyed(path: str) -> bool:
            return _covers(scopes, path) and not _covers(survey.unreadable, path)

        self._report_unreadable(survey, scopes)
        strangers = dict(survey.files)
        absent = []
        for scope in (None,) if scopes is None else scopes:
            for path, track, stat in files.present(db, scope):
                if strangers.get(path) == stat:
                    del strangers[path]
                elif surveyed(path):
                    absent.append(track)
        if absent or strangers:
            self._record_changes(survey, absent, strangers, surveyed)
        record_folder_disks(db, survey)
        relink_to_copies(db)

    def _record_changes(
        self,
        survey: WalkResult,
        absent: list[int],
        strangers: dict[str, Stat],
        surveyed: Callable[[str], bool],
    ) -> None:
        db, folder_tree = self._db, FolderTree(self._db)

        def stored_inode(path: str) -> int | None:
            return folder.inode if (folder := folder_tree.at(path)) else None

        def has_new_inode(path: str) -> bool:
            return path in survey.folders and stored_inode(path) not in (0, survey.folders[path])

        sizes = {stat.size for stat in strangers.values()}
        found = reconcile(
            known=files.by_ids(db, absent) + files.missing_of_size(db, sizes),
            found=[TrackFile(path, strangers[path]) for path in sorted(strangers)],
            has_new_inode=has_new_inode,
        )
        self._backlog += [file.path for file in found.added[BATCH:]]
        found = replace(found, added=found.added[:BATCH])
        relocated = relocated_folders(
            found.moved,
            before=stored_inode,
            after=survey.folders,
            is_gone=lambda path: surveyed(path) and path not in survey.folders,
        )
        now = time.time()
        record_departed_disks(db, found.missing, now)
        learn_from_manual_moves(db, apply_scan_changes(db, folder_tree, found, now, relocated))
        relink_replaced(db, [file.track for file in found.missing])
        counts = {kind: len(getattr(found, kind)) for kind in vars(found)}
        log.info(", ".join(f"{count} {kind}" for kind, count in counts.items() if count))

    def _report_unreadable(self, survey: WalkResult, scopes: Collection[str] | None) -> None:
        elsewhere = {
            path: reason for path, reason in self._unreadable.items() if not _covers(scopes, path)
        }
        self._unreadable = elsewhere | survey.unreadable
        root = self._walker.root
        lines = [f"{os.path.join(root, path)}: {why}" for path, why in self._unreadable.items()]
        facts.set_notice(self._db, "unreadable", "\0".join(sorted(lines)))

    def _survey(self, walk: Callable[[], WalkResult]) -> WalkResult:
        """A root that went away during the walk would make its tracks look deleted."""
        survey = self._mount.read(walk, lambda: self._walker.steps)
        self._mount.check()
        return survey
