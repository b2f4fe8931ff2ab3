"""The library's folders while a change is applied: their ids, paths and roles."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..storage import files, folders, lessons, tags
from ..storage.database import Database
from ..storage.folders import Folder
from . import roles
from .reconcile import followed
from .walk import ancestors

# So many of a folder's tracks settle whether its name repeats their tags.
MIRROR_SAMPLE = 200


class Layout:
    """Valid within one transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.folders = {folder.path: folder for folder in folders.every(db)}

    def chain(self, folder: str) -> list[Folder]:
        """Return the known folders from the top down to this one."""
        return [self.folders[path] for path in ancestors(folder) if path in self.folders]

    def id_of(self, folder: str) -> int:
        """Return a folder's id, adding it and those above it if they are new."""
        if folder not in self.folders:
            for path in ("", *ancestors(folder)):
                if path not in self.folders:
                    folder_id = folders.add(self._db, path)
                    self.folders[path] = Folder(folder_id, path, 0, False, None, None, None)
        return self.folders[folder].id

    def relocate(self, relocated: Mapping[str, str]) -> None:
        """Let folders keep their ids, and so their roles and lessons, under new paths."""
        if not relocated:
            return
        paths = {
            folder.id: new
            for path, folder in self.folders.items()
            if (new := followed(path, relocated)) != path
        }
        folders.rename(self._db, paths)
        lessons.follow_renames(self._db, lambda path: followed(path, relocated))
        files.touch(self._db, folders.track_ids(self._db, paths))
        self.folders = {folder.path: folder for folder in folders.every(self._db)}
        for path in paths.values():
            self.id_of(os.path.dirname(path))

    def record_inodes(self, inodes: Mapping[str, int]) -> None:
        known = ((self.folders.get(path), inode) for path, inode in inodes.items())
        folders.set_inodes(self._db, {f.id: inode for f, inode in known if f and f.inode != inode})

    def refresh_roles(self, *, entered: Iterable[str] = (), retagged: Iterable[str] = ()) -> None:
        """Infer the roles again, after tracks entered some folders or were retagged in others.

        Retagging never turns a catalog folder into a taste folder: a tagger corrects the names
        first and moves the files afterwards, which must not look like a lesson.
        """
        arrivals = {path for folder in entered for path in ancestors(folder)}
        for path in arrivals.union(*map(ancestors, retagged)) & self.folders.keys():
            folder = self.folders[path]
            if (path in arrivals or not folder.mirrors) and (
                sample := tags.below(self._db, path, MIRROR_SAMPLE)
            ):
                mirrors = roles.mirrors(os.path.basename(path), sample)
                if mirrors != folder.mirrors:
                    folders.set_mirrors(self._db, folder.id, mirrors)
                    self.folders[path] = replace(folder, mirrors=mirrors)
        self._assign_roles()

    def _assign_roles(self) -> None:
        ordered = [self.folders[path] for path in sorted(self.folders)]
        inferred = roles.infer(ordered)
        refiled = []
        for folder in ordered:
            role = inferred[folder.path]
            taste_id = folder.id if role == "taste" else None
            if role == "catalog":
                taste_id = self.folders[os.path.dirname(folder.path)].taste_id
            if (role, taste_id) != (folder.role, folder.taste_id):
                folders.set_role(self._db, folder.id, role, taste_id)
                self.folders[folder.path] = replace(folder, role=role, taste_id=taste_id)
                refiled.append(folder.id)
        files.touch(self._db, folders.track_ids(self._db, refiled))
