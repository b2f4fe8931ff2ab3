"""The library's folders while a change is applied: their ids, paths and roles."""

import heapq
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ...storage import facts
from ...storage.database import Database
from ...storage.derived import views
from ...storage.scanned import files, folders, tags
from ...storage.scanned.folders import Folder
from ...storage.user_data import lessons
from ..catalog import name_likeness, name_matches_tags
from ..paths import ancestors, path_after_renames
from . import move_lessons, roles
from .top_level import survey_top_level

# Raise this when the rules for roles or credits change, so that libraries apply them again.
RULES_VERSION = 2
# So many of a folder's tracks settle whether its name repeats their tags.
TAG_SAMPLE = 200


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


class FolderTree:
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
        paths = {folder.id: path_after_renames(folder.path, relocated) for folder in below}
        folders.rename(self._db, paths)
        lessons.follow_renames(self._db, lambda path: path_after_renames(path, relocated))
        files.touch(self._db, folders.track_ids(self._db, paths))
        self._known.clear()
        self._unsettled.update(self.ensure(_parent(path)).path for path in paths.values())

    def choose_role(self, path: str, role: folders.Role | None) -> None:
        self._save(replace(self.ensure(path), chosen_role=role))
        self._unsettled.add(_parent(path))

    def refresh_roles(self, *, entered: Iterable[str] = (), retagged: Iterable[str] = ()) -> None:
        """Infer the roles again, after tracks entered some folders or were retagged in others.

        Retagging never turns a catalog folder into a taste folder: a tagger corrects the names
        first and moves the files afterwards, which must not look like a lesson. A tagger that
        moves first does give a lesson, which is taken back here once the tags follow.
        """
        arrivals = {path for folder in entered for path in ancestors(folder)}
        growing = {folder.id for folder in map(self.ensure, arrivals) if folder.role == "taste"}
        for path in arrivals.union(*map(ancestors, retagged)):
            self._read_tags(self.ensure(path), keep_similar=path not in arrivals)
        changed = self._infer(growing)
        if demoted := {old.id for old, new in changed if old.role == "taste" and new.release}:
            earlier = [move for move in lessons.corrections(self._db) if move.folder in demoted]
            lying = folders.holding(self._db, (move.track for move in earlier))
            in_catalog = {folder for folder in set(lying.values()) if self._is_catalogued(folder)}
            move_lessons.reconsider(
                self._db, (m for m in earlier if lying.get(m.track) in in_catalog)
            )

    def refresh_all_roles(self) -> None:
        """Infer every role and credit from the stored tags. Chosen roles and lessons stay."""
        for folder in folders.every(self._db):
            if folder.path:
                self._read_tags(folder, keep_similar=folder.mirrors)
                self._unsettled.add(_parent(folder.path))
        self._infer(growing=())
        # Credits are derived when the artist view places a track. The learned views catch up by
        # relearning, which is quicker than placing every track in them.
        views.set_updated(self._db, views.ARTIST, -1)
        facts.mark(self._db, "evidence_tick")

    def _save(self, folder: Folder) -> None:
        folders.save(self._db, folder)
        self._known[folder.path] = folder

    def _revise(self, old: Folder, new: Folder) -> None:
        """Store what has been found out about a folder, from which its role is to be inferred."""
        if new != old:
            self._save(new)
            self._unsettled.update((_parent(new.path), new.path))

    def _read_tags(self, folder: Folder, *, keep_similar: bool) -> None:
        """Compare a folder's name with its tags. With `keep_similar`, a likeness only grows."""
        if keep_similar and folder.mirrors:
            self._revise(folder, replace(folder, likeness="similar"))
            return
        sample = tags.below(self._db, folder.path, TAG_SAMPLE)
        if name_matches_tags(os.path.basename(folder.path), [track.tags for track in sample]):
            self._revise(folder, replace(folder, mirrors=True, likeness="similar"))
        elif sample and not (keep_similar and folder.likeness == "similar"):
            found = name_likeness(folder.path, sample)
            self._revise(folder, replace(folder, mirrors=False, likeness=found))

    def _is_catalogued(self, folder: Folder) -> bool:
        """Say whether a folder's own tracks, and not just their neighbours, fit the catalog."""
        sample = tags.below(self._db, folder.path, TAG_SAMPLE)
        held = [track.tags for track in sample if track.folder == folder.path]
        top = next((above for above in self.chain(folder.path) if above.release), None)
        return bool(top and (top.transcoded or name_matches_tags(os.path.basename(top.path), held)))

    def _infer(self, growing: Collection[int]) -> list[tuple[Folder, Folder]]:
        """Settle all roles. Return each folder whose role changed, before and after."""
        before: dict[int, Folder] = {}
        self._settle(before)
        for old, new in survey_top_level(self._db, growing):
            self._revise(old, new)
        self._settle(before)
        pairs = ((old, self.ensure(old.path)) for old in before.values())
        changed = [(a, b) for a, b in pairs if (a.role, a.taste_id) != (b.role, b.taste_id)]
        files.touch(self._db, folders.track_ids(self._db, (old.id for old, _ in changed)))
        return changed

    def _settle(self, before: dict[int, Folder]) -> None:
        """Pass roles down as far as they change, and add the changed folders to `before`."""
        queue = sorted(self._unsettled)
        while queue:
            parent = self.ensure(heapq.heappop(queue))
            children = folders.children(self._db, parent.path)
            for old, new in zip(children, roles.infer(parent, children), strict=True):
                if new == old:
                    continue
                self._save(new)
                before.setdefault(old.id, old)
                if new.path not in self._unsettled:
                    self._unsettled.add(new.path)
                    heapq.heappush(queue, new.path)
        self._unsettled.clear()
