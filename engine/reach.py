"""Telling a deleted file from one that is only out of reach, such as on an unplugged disk."""

import os
from functools import cache, cached_property

from ..storage import facts, files, folders, mount_points
from ..storage.database import Database
from ..storage.files import Sighting, Stat
from .walk import ancestors

STILL_THERE = "their files are still there"


class Reach:
    """Looks at the disk once for each folder, so it is valid for one short task."""

    def __init__(self, db: Database) -> None:
        self._db, self._root = db, facts.root(db)
        self._obstacle_at = cache(self._look_at_folder)

    def is_deleted(self, track: Sighting) -> bool:
        return self.obstacle(track) is None

    def obstacle(self, track: Sighting) -> str | None:
        """Say why a missing track's file may still exist, or return None if it is deleted."""
        for folder in ancestors(track.folder):
            if obstacle := self._obstacle_at(folder):
                return f"{os.path.join(self._root, folder)} {obstacle}"
        path = os.path.join(self._root, track.path)
        if not os.path.lexists(path):
            return None
        if not os.path.exists(path):
            return "their files are links that lead nowhere"
        holder = files.at(self._db, track.path)
        return STILL_THERE if holder and holder.missing_at else None

    @cached_property
    def _removable(self) -> set[str]:
        return {*mount_points.every(self._db), *folders.outside_inboxes(self._db)}

    def _look_at_folder(self, folder: str) -> str | None:
        path = os.path.join(self._root, folder)
        try:
            status, parent = os.stat(path), os.stat(os.path.dirname(path))
            with os.scandir(path) as entries:
                empty = next(entries, None) is None
        except (FileNotFoundError, NotADirectoryError):
            if os.path.islink(path):
                return "is a link that leads nowhere"
            return "is not there" if folder in self._removable else None
        except OSError as error:
            return f"cannot be read ({error.strerror})"
        if status.st_dev == parent.st_dev and folder in mount_points.every(self._db):
            return "is not mounted"
        # An empty folder other than the one that held the music is a mount point without its disk.
        known = folders.by_paths(self._db, [folder]).get(folder) if empty else None
        return "is not mounted" if known and known.inode != Stat.of(status).inode else None
