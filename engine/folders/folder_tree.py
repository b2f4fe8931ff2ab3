"""Keeping the ids, paths and roles of a library's folders current while a change is applied."""

import heapq
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ...storage import facts
from ...storage.database import Database
from ...storage.derived import views
from ...storage.scanned import files, folders, tags
from ...storage.scanned.folders import Folder
from ...storage.user_data import move_lessons
from ..catalog import name_matches_tags, name_similarity
from ..paths import ancestors, path_after_renames
from . import roles
from .move_lessons import correct_moves_into_catalog
from .renames import follow_renames
from .top_level import find_containers_and_mirrors

# Raise this when the rules for roles or credits change, so that libraries apply them again.
FOLDER_RULES_VERSION = 2
# The number of a folder's tracks that are enough to decide whether its name matches their tags.
TAG_SAMPLE = 200


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


class FolderTree:
    """A cached view of the stored folders, through which they are added, moved and given roles.

    It reads only the folders that a change concerns, and is valid within one transaction.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_path: dict[str, Folder | None] = {}
        # The paths of the folders whose children's roles must be inferred again.
        self._stale_parents: set[str] = set()

    def at(self, path: str) -> Folder | None:
        """Return the stored folder at a path, or None if there is none."""
        if path not in self._by_path:
            self._by_path[path] = folders.by_paths(self._db, [path]).get(path)
        return self._by_path[path]

    def chain(self, path: str) -> list[Folder]:
        """Return the stored folders from the top level down to `path`, without the root."""
        return [folder for above in ancestors(path) if (folder := self.at(above))]

    def ensure(self, path: str) -> Folder:
        """Return a folder, adding it and those above it if they are new."""
        if folder := self.at(path):
            return folder
        if path:
            self._stale_parents.add(self.ensure(_parent(path)).path)
        folder = self._by_path[path] = folders.add(self._db, path)
        return folder

    def relocate(self, relocated: Mapping[str, str]) -> None:
        """Give folders and their subfolders new paths. `relocated` maps old paths to new ones.

        The folders keep their ids, and therefore their roles and lessons.
        """
        if not relocated:
            return
        below = (folder for path in relocated for folder in folders.below(self._db, path))
        paths = {folder.id: path_after_renames(folder.path, relocated) for folder in below}
        follow_renames(self._db, relocated)
        folders.rename(self._db, paths)
        files.touch(self._db, folders.track_ids(self._db, paths))
        self._by_path.clear()
        self._stale_parents.update(self.ensure(_parent(path)).path for path in paths.values())

    def choose_role(self, path: str, role: folders.Role | None) -> None:
        """Set the role that overrides inference, or clear it with None.

        It takes effect at the next `refresh_roles` or `apply_chosen_roles`.
        """
        self._save(replace(self.ensure(path), chosen_role=role))
        self._stale_parents.add(_parent(path))

    def apply_chosen_roles(self) -> None:
        """Infer the roles again if one has been chosen or cleared since they last were."""
        if self._stale_parents:
            self.refresh_roles()

    def refresh_roles(self, *, entered: Iterable[str] = (), retagged: Iterable[str] = ()) -> None:
        """Infer the roles again, given the paths of folders where tracks arrived or were retagged.

        Retagging never turns a catalog folder into a taste folder. A tagging program often corrects
        the tags first and moves the files afterwards, and that move must not count as a lesson. If
        it moves the files first, a lesson is recorded, and this retracts it once the tags match.
        """
        entered_paths = {path for folder in entered for path in ancestors(folder)}
        growing = {
            folder.id for folder in map(self.ensure, entered_paths) if folder.role == "taste"
        }
        for path in entered_paths.union(*map(ancestors, retagged)):
            self._compare_name_with_tags(self.ensure(path), keep_similar=path not in entered_paths)
        changed = self._infer_roles(growing)
        if demoted := {
            old.id for old, new in changed if old.role == "taste" and new.subtree_is_catalog
        }:
            mistaken = [
                move for move in move_lessons.moved_tracks(self._db) if move.folder in demoted
            ]
            folder_of = folders.of_tracks(self._db, (move.track for move in mistaken))
            in_catalog = {
                folder for folder in set(folder_of.values()) if self._is_catalogued(folder)
            }
            correct_moves_into_catalog(
                self._db, (m for m in mistaken if folder_of.get(m.track) in in_catalog)
            )

    def refresh_all_roles(self) -> None:
        """Infer every folder's role and every track's artist again from the stored tags.

        Roles that the user chose, and lessons, are not changed.
        """
        for folder in folders.every(self._db):
            if folder.path:
                self._compare_name_with_tags(folder, keep_similar=folder.named_after_tags)
                self._stale_parents.add(_parent(folder.path))
        self._infer_roles(growing=())
        # A track's artist is derived when the artist view is updated, so that view is marked as
        # wholly out of date. The learned views are relearned, which is quicker than updating every
        # track.
        views.set_updated(self._db, views.ARTIST, -1)
        facts.mark_changed(self._db, "evidence_tick")

    def _save(self, folder: Folder) -> None:
        folders.save(self._db, folder)
        self._by_path[folder.path] = folder

    def _update_evidence(self, old: Folder, new: Folder) -> None:
        """Store a changed fact about a folder, and mark the roles that depend on it as stale."""
        if new != old:
            self._save(new)
            self._stale_parents.update((_parent(new.path), new.path))

    def _compare_name_with_tags(self, folder: Folder, *, keep_similar: bool) -> None:
        """Store how well a folder's name matches the tags of the tracks below it.

        With `keep_similar`, a name that matched or was similar before is never downgraded.
        """
        if keep_similar and folder.named_after_tags:
            self._update_evidence(folder, replace(folder, tag_similarity="similar"))
            return
        sample = tags.below(self._db, folder.path, TAG_SAMPLE)
        if name_matches_tags(os.path.basename(folder.path), [track.tags for track in sample]):
            self._update_evidence(
                folder, replace(folder, named_after_tags=True, tag_similarity="similar")
            )
        elif sample and not (keep_similar and folder.tag_similarity == "similar"):
            similarity = name_similarity(folder.path, sample)
            self._update_evidence(
                folder, replace(folder, named_after_tags=False, tag_similarity=similarity)
            )

    def _is_catalogued(self, folder: Folder) -> bool:
        """Say whether the tracks directly in a folder belong to the artist or album above them.

        That is so if their tags match the name of the topmost artist's or album's folder on their
        path, or if they are in a mirror of the library.
        """
        sample = tags.below(self._db, folder.path, TAG_SAMPLE)
        direct_tags = [track.tags for track in sample if track.folder == folder.path]
        top = next((above for above in self.chain(folder.path) if above.subtree_is_catalog), None)
        return bool(
            top and (top.transcoded or name_matches_tags(os.path.basename(top.path), direct_tags))
        )

    def _infer_roles(self, growing: Collection[int]) -> list[tuple[Folder, Folder]]:
        """Infer all stale roles. Return each folder whose role changed, as it was and as it is."""
        before: dict[int, Folder] = {}
        self._propagate_roles(before)
        for old, new in find_containers_and_mirrors(self._db, growing):
            self._update_evidence(old, new)
        self._propagate_roles(before)
        pairs = ((old, self.ensure(old.path)) for old in before.values())
        changed = [(a, b) for a, b in pairs if (a.role, a.taste_id) != (b.role, b.taste_id)]
        files.touch(self._db, folders.track_ids(self._db, (old.id for old, _ in changed)))
        return changed

    def _propagate_roles(self, before: dict[int, Folder]) -> None:
        """Infer the roles below each stale parent, descending for as long as something changes.

        Each folder that changes is added to `before` by its id, in its earlier state.
        """
        queue = sorted(self._stale_parents)
        while queue:
            parent = self.ensure(heapq.heappop(queue))
            children = folders.children(self._db, parent.path)
            for old, new in zip(children, roles.infer_roles(parent, children), strict=True):
                if new == old:
                    continue
                self._save(new)
                before.setdefault(old.id, old)
                if new.path not in self._stale_parents:
                    self._stale_parents.add(new.path)
                    heapq.heappush(queue, new.path)
        self._stale_parents.clear()
