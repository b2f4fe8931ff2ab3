"""The library's folders while a change is applied: their ids, paths and roles."""

import heapq
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..storage import files, folders, lessons, tags
from ..storage.database import Database
from ..storage.folders import Folder
from . import roles
from .reconcile import followed
from .walk import ancestors

# Raise this when the rules for roles or credits change, so that libraries apply them again.
RULES_VERSION = 1
# So many of a folder's tracks settle whether its name repeats their tags.
MIRROR_SAMPLE = 200


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


class Layout:
    """Reads only the folders that a change concerns. It is valid within one transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._known: dict[str, Folder | None] = {}
        self._unsettled: set[str] = set()  # folders among whose children a role may have changed

    def at(self, path: str) -> Folder | None:
        if path not in self._known:
            self._known[path] = folders.by_paths(self._db, [path]).get(path)
        return self._known[path]

    def chain(self, path: str) -> list[Folder]:
        """Return the known folders from the top down to this one."""
        return [folder for above in ancestors(path) if (folder := self.at(above))]

    def ensure(self, path: str) -> Folder:
        """Return a folder, adding it and those above it if they are new."""
        if folder := self.at(path):
            return folder
        if path:
            self._unsettled.add(self.ensure(_parent(path)).path)
        folder = self._known[path] = folders.add(self._db, path)
        return folder

    def relocate(self, relocated: Mapping[str, str]) -> None:
        """Let folders keep their ids, and so their roles and lessons, under new paths."""
        if not relocated:
            return
        below = (folder for path in relocated for folder in folders.below(self._db, path))
        paths = {folder.id: followed(folder.path, relocated) for folder in below}
        folders.rename(self._db, paths)
        lessons.follow_renames(self._db, lambda path: followed(path, relocated))
        files.touch(self._db, folders.track_ids(self._db, paths))
        self._known.clear()
        self._unsettled.update(self.ensure(_parent(path)).path for path in paths.values())

    def choose_role(self, path: str, role: folders.Role | None) -> None:
        self._save(replace(self.ensure(path), chosen_role=role))
        self._unsettled.add(_parent(path))

    def refresh_roles(self, *, entered: Iterable[str] = (), retagged: Iterable[str] = ()) -> None:
        """Infer the roles again, after tracks entered some folders or were retagged in others.

        Retagging never turns a catalog folder into a taste folder: a tagger corrects the names
        first and moves the files afterwards, which must not look like a lesson.
        """
        arrivals = {path for folder in entered for path in ancestors(folder)}
        for path in arrivals.union(*map(ancestors, retagged)):
            folder = self.ensure(path)
            if path not in arrivals and folder.mirrors:
                continue
            sample = tags.below(self._db, path, MIRROR_SAMPLE)
            if sample and roles.mirrors(os.path.basename(path), sample) != folder.mirrors:
                self._save(replace(folder, mirrors=not folder.mirrors))
                self._unsettled.add(_parent(path))
        self._settle()

    def refresh_all_roles(self) -> None:
        self._unsettled.update(_parent(folder.path) for folder in folders.every(self._db))
        self._settle()

    def _save(self, folder: Folder) -> None:
        folders.save(self._db, folder)
        self._known[folder.path] = folder

    def _settle(self) -> None:
        """Pass roles down from the top, only as far as they change."""
        queue, refiled = sorted(self._unsettled), []
        while queue:
            parent = self.ensure(heapq.heappop(queue))
            children = folders.children(self._db, parent.path)
            for old, new in zip(children, roles.infer(parent, children), strict=True):
                if new == old:
                    continue
                self._save(new)
                refiled.append(new.id)
                if new.path not in self._unsettled:
                    self._unsettled.add(new.path)
                    heapq.heappush(queue, new.path)
        self._unsettled.clear()
        files.touch(self._db, folders.track_ids(self._db, refiled))
