"""Telling a deleted file from one that is only out of reach, such as on an unplugged disk."""

import os
from functools import cache, cached_property

from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import files, folders, mount_points
from ...storage.scanned.files import Stat, TrackFile
from ..paths import ancestors
from .filesystems import mount_table

FILE_STILL_EXISTS = "their files are still there"
_UNMOUNTED = "is not mounted"
_MAYBE_UNMOUNTED = "is empty, as if it were not mounted"


class Reachability:
    """Checks whether the files of missing tracks were deleted or are only out of reach.

    The state of each folder is read once and cached, so use a new instance for each task.
    """

    def __init__(self, db: Database) -> None:
        self._db, self._root = db, facts.root(db)
        self._folder_problem = cache(self._find_folder_problem)

    def is_deleted(self, track: TrackFile) -> bool:
        return self.why_not_deleted(track) is None

    def is_away(self, folder: str) -> bool:
        """Say whether there is clear evidence that a folder's disk is unplugged or unreadable."""
        return self._folder_problem(folder) not in (None, _MAYBE_UNMOUNTED)

    def why_not_deleted(self, track: TrackFile) -> str | None:
        """Return the reason why a missing track's file may still exist, or None if it is gone."""
        for folder in ancestors(track.folder):
            if problem := self._folder_problem(folder):
                return f"{os.path.join(self._root, folder)} {problem}"
            if (folder, track.missing_at) in self._departures:
                return f"{os.path.join(self._root, folder)} holds another disk, or was emptied"
        path = os.path.join(self._root, track.path)
        if not os.path.lexists(path):
            return None
        if not os.path.exists(path):
            return "their files are links that lead nowhere"
        track_at_path = files.at(self._db, track.path)
        # A file exists at the path. If a present track has it, it is another file that took the
        # name.
        return FILE_STILL_EXISTS if track_at_path and track_at_path.missing_at else None

    @cached_property
    def _mount_points(self) -> set[str]:
        return mount_points.every(self._db)

    @cached_property
    def _departures(self) -> set[mount_points.Departure]:
        return mount_points.departures(self._db)

    def _find_folder_problem(self, folder: str) -> str | None:
        """Return what is wrong with a folder, such as "is not mounted", or None if nothing is.

        A folder that does not exist is no problem, unless it is a mount point, an inbox outside the
        root or a broken link.
        """
        path = os.path.join(self._root, folder)
        try:
            status, parent = os.stat(path), os.stat(os.path.dirname(path))
            with os.scandir(path) as entries:
                empty = next(entries, None) is None
        except (FileNotFoundError, NotADirectoryError):
            if os.path.islink(path):
                return "is a link that leads nowhere"
            removable = folder in self._mount_points or folder in folders.outside_inboxes(self._db)
            return "is not there" if removable else None
        except OSError as error:
            return f"cannot be read ({error.strerror})"
        was_mounted = folder in self._mount_points and status.st_dev == parent.st_dev
        if was_mounted and os.path.realpath(path) not in mount_table():
            return _UNMOUNTED
        # If a folder is empty and its inode differs from the one that it had when it held music, it
        # is probably a mount point without its disk.
        known = folders.by_paths(self._db, [folder]).get(folder) if empty else None
        if known is None or known.inode == Stat.of(status).inode:
            return None
        had_music = folders.track_ids(self._db, (f.id for f in folders.below(self._db, folder)))
        return _UNMOUNTED if known.inode and had_music else _MAYBE_UNMOUNTED
