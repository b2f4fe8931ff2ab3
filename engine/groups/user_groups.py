"""The groups of a learned view that the user made: taste folders, and groups named in lessons.

A taste folder is one in which the user keeps a kind of music. The groups are computed from the
folders and the lessons alone, without reading the database.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...conventions.spelling import fold, natural_sort_key, valid_unicode
from ...storage.derived.groups import GroupLevel
from ...storage.scanned.folders import Folder
from ...storage.user_data.lessons import Lesson
from ..paths import ancestors


@dataclass(frozen=True, slots=True)
class UserGroup:
    """A group that the user made: either a taste folder, or a named group without a folder."""

    key: str  # made by `folder_group_key` or `named_group_key`
    parent: str | None  # the parent's key, or None at the top
    name: str
    folder: int | None  # the id of the nearest taste folder at or above the group
    is_folder: bool
    path: str  # the folder that filing to it uses, which for a named group does not exist yet

    @property
    def level(self) -> GroupLevel:
        """The group as one level of a track's position in the view."""
        taste = self.folder if self.is_folder else None
        return GroupLevel(self.key, self.name, user_group_sort_key(self.name), taste, self.path)


class Placement(NamedTuple):
    """The key of the group into which a track was put, and the lesson that put it there."""

    key: str
    lesson: Lesson


@dataclass
class UserGroups:
    """All the groups that the user made in one view, and the tracks that lessons put into them."""

    by_key: dict[str, UserGroup] = field(default_factory=dict)  # parents first
    placements: dict[int, Placement] = field(default_factory=dict)  # by track id
    orphaned_lessons: list[int] = field(default_factory=list)  # their taste folder is gone
    _children: dict[tuple[str | None, str], str] = field(default_factory=dict)

    def ancestry(self, key: str | None) -> list[UserGroup]:
        """Return the groups from the top down to the one with this key. None gives no groups."""
        ancestry = []
        while key is not None:
            ancestry.append(self.by_key[key])
            key = ancestry[-1].parent
        return ancestry[::-1]

    def key_for_track(self, track: int, taste: int | None) -> str | None:
        """Return the key of the group in which the user has put a track, or None.

        `taste` is the id of the taste folder that holds the track's file, if any. A placement
        outside that folder is overruled by it.
        """
        placed = self.placements[track].key if track in self.placements else None
        if taste is None or (placed and self.by_key[placed].folder == taste):
            return placed
        return folder_group_key(taste)

    def _child_key(self, parent: str | None, name: str) -> str | None:
        return self._children.get((parent, fold(name)))

    def add(self, group: UserGroup) -> None:
        """Add a group, or replace the one that has the same key."""
        self.by_key[group.key] = group
        self._children[group.parent, fold(group.name)] = group.key

    def apply(self, lesson: Lesson) -> None:
        """Apply a `place` or `rename` lesson.

        A lesson identifies its group by a taste folder, or the top of the view, and the names that
        lead down from there. Groups that do not exist yet are created. Renaming a group that the
        learner formed thus creates a named group, and places the lesson's tracks in it.
        """
        key = None if lesson.folder is None else folder_group_key(lesson.folder)
        if key and key not in self.by_key:
            self.orphaned_lessons.append(lesson.id)
            return
        created = False
        for depth, name in enumerate(lesson.names):
            parent, key = key, self._child_key(key, name)
            if created := key is None:
                key = named_group_key(lesson.id, depth)
                folder = self.by_key[parent].folder if parent else None
                self.add(UserGroup(key, parent, name, folder, False, ""))
        if key and (lesson.kind == "place" or created):
            self.placements |= dict.fromkeys(lesson.tracks, Placement(key, lesson))
        if key and lesson.kind == "rename":
            self._children.pop((self.by_key[key].parent, fold(self.by_key[key].name)), None)
            self.add(replace(self.by_key[key], name=str(lesson.value)))


def user_group_sort_key(name: str) -> str:
    """Return a key that sorts a user's group by name, before the groups that the learner formed."""
    return f" {natural_sort_key(fold(name))}"


def folder_group_key(folder: int) -> str:
    """Return the key of the group that stands for the taste folder with this id."""
    return f"folder {folder}"


def folder_id_of_key(key: str) -> int:
    """Return the folder id in a key that `folder_group_key` made."""
    return int(key.removeprefix("folder "))


def named_group_key(lesson: int, depth: int) -> str:
    """Return the key of the group that a lesson created for its name at index `depth`."""
    return f"named {lesson}.{depth}"


def folder_name_for_group(name: str) -> str:
    """Turn a group's name into a valid name for a folder that is not hidden."""
    return name.replace("/", "-").lstrip(".") or "-"


def build_user_groups(taste_folders: Sequence[Folder], lessons: Iterable[Lesson]) -> UserGroups:
    """Combine taste folders, parents first, with `place` and `rename` lessons, oldest first.

    A named group is left out if no track is placed in it or below it.
    """
    user_groups = UserGroups()
    keys = {folder.path: folder_group_key(folder.id) for folder in taste_folders}
    for folder in taste_folders:
        above = [keys[path] for path in ancestors(folder.path)[:-1] if path in keys]
        name = valid_unicode(os.path.basename(folder.path))
        parent = above[-1] if above else None
        user_groups.add(UserGroup(keys[folder.path], parent, name, folder.id, True, folder.path))
    for lesson in lessons:
        user_groups.apply(lesson)
    placed_keys = {placement.key for placement in user_groups.placements.values()}
    used = {group.key for key in placed_keys for group in user_groups.ancestry(key)}
    for key, group in list(user_groups.by_key.items()):
        if not group.is_folder and key not in used:
            del user_groups.by_key[key]
        elif not group.is_folder:
            above_path = user_groups.by_key[group.parent].path if group.parent else ""
            user_groups.by_key[key] = replace(
                group, path=os.path.join(above_path, folder_name_for_group(group.name))
            )
    return user_groups
