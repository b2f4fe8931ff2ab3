"""Telling a deleted file from one that is only out of reach, such as on an unplugged disk."""

import os
from functools import cache, cached_property

from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import files, folders, mount_points
from ...storage.scanned.files import Stat, TrackFile
from ..paths import ancestors
from .filesystems import mount_table

STILL_THERE = "their files are still there"
_UNMOUNTED = "is not mounted"
_MAYBE_UNMOUNTED = "is empty, as if it were not mounted"


class Reachability:
    """Looks at the disk once for each folder, so it is valid for one short task."""

    def __init__(self, db: Database) -> None:
        self._db, self._root = db, facts.root(db)
        self._look = cache(self._look_at_folder)

    def is_deleted(self, track: TrackFile) -> bool:
        return self.obstacle(track) is None

    def is_away(self, folder: str) -> bool:
        """Say whether there is clear evidence that a folder's disk is not there."""
        return self._look(folder) not in (None, _MAYBE_UNMOUNTED)

    def obstacle(self, track: TrackFile) -> str | None:
        """Say why a missing track's file may still exist, or return None if it is deleted."""
        for folder in ancestors(track.folder):
            if obstacle := self._look(folder):
                return f"{os.path.join(self._root, folder)} {obstacle}"
            if (folder, track.missing_at) in self._departures:
                return f"{os.path.join(self._root, folder)} holds another disk, or was emptied"
        path = os.path.join(self._root, track.path)
        if not os.path.lexists(path):
            return None
        if not os.path.exists(path):
            return "their files are links that lead nowhere"
        holder = files.at(self._db, track.path)
        return STILL_THERE if holder and holder.missing_at else None

    @cached_property
    def _mount_points(self) -> set[str]:
        return mount_points.every(self._db)

    @cached_property
    def _departures(self) -> set[tuple[str, float]]:
        return mount_points.departures(self._db)

    def _look_at_folder(self, folder: str) -> str | None:
        """Return the end of a sentence that says what is wrong with a folder, if anything is."""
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
        # An empty folder other than the one that held the music is a mount point without its disk.
        known = folders.by_paths(self._db, [folder]).get(folder) if empty else None
        if known is None or known.inode == Stat.of(status).inode:
            return None
        had_music = folders.track_ids(self._db, (f.id for f in folders.below(self._db, folder)))
        return _UNMOUNTED if known.inode and had_music else _MAYBE_UNMOUNTED
