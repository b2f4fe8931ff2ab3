"""The groups of a learned view that the user made: taste folders, and groups that they named.

Both follow from the folders and the lessons alone. Everything here is pure.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...conventions.spelling import fold, natural_sort_key, valid_unicode
from ...storage.derived.groups import Step
from ...storage.scanned.folders import Folder
from ...storage.user_data.lessons import Lesson
from ..paths import ancestors


@dataclass(frozen=True, slots=True)
class UserGroup:
    """A lesson addresses one as a taste folder, or none, and the names that lead down from it."""

    key: str
    parent: str | None
    name: str
    folder: int | None
    is_folder: bool
    path: str  # the folder that filing to it uses, which for a named group does not exist yet

    @property
    def step(self) -> Step:
        taste = self.folder if self.is_folder else None
        return Step(self.key, self.name, user_group_sort_key(self.name), taste, self.path)


@dataclass
class UserGroups:
    by_key: dict[str, UserGroup] = field(default_factory=dict)  # parents first
    placements: dict[int, tuple[str, Lesson]] = field(default_factory=dict)  # by track
    void: list[int] = field(default_factory=list)  # lessons whose taste folder is no more
    _children: dict[tuple[str | None, str], str] = field(default_factory=dict)

    def way(self, key: str | None) -> list[UserGroup]:
        """Return the destinations from the top down to this one."""
        way = []
        while key is not None:
            way.append(self.by_key[key])
            key = way[-1].parent
        return way[::-1]

    def of_track(self, track: int, taste: int | None) -> str | None:
        """Return where the user has put a track. Its taste folder overrules a placement."""
        placed = self.placements.get(track, (None,))[0]
        if taste is None or (placed and self.by_key[placed].folder == taste):
            return placed
        return folder_key(taste)

    def child(self, parent: str | None, name: str) -> str | None:
        return self._children.get((parent, fold(name)))

    def add(self, destination: UserGroup) -> None:
        self.by_key[destination.key] = destination
        self._children[destination.parent, fold(destination.name)] = destination.key

    def follow(self, lesson: Lesson) -> None:
        key = None if lesson.folder is None else folder_key(lesson.folder)
        if key and key not in self.by_key:
            self.void.append(lesson.id)
            return
        created = False
        for depth, name in enumerate(lesson.names):
            parent, key = key, self.child(key, name)
            if created := key is None:
                key = named_key(lesson.id, depth)
                folder = self.by_key[parent].folder if parent else None
                self.add(UserGroup(key, parent, name, folder, False, ""))
        if key and (lesson.kind == "place" or created):
            self.placements |= dict.fromkeys(lesson.tracks, (key, lesson))
        if key and lesson.kind == "rename":
            self._children.pop((self.by_key[key].parent, fold(self.by_key[key].name)), None)
            self.add(replace(self.by_key[key], name=str(lesson.value)))


def user_group_sort_key(name: str) -> str:
    return f" {natural_sort_key(fold(name))}"


def folder_key(folder: int) -> str:
    return f"folder {folder}"


def folder_of(key: str) -> int:
    return int(key.removeprefix("folder "))


def named_key(lesson: int, depth: int) -> str:
    return f"named {lesson}.{depth}"


def folder_name(name: str) -> str:
    """Return a group's name as that of a folder which is not hidden."""
    return name.replace("/", "-").lstrip(".") or "-"


def build_user_groups(tastes: Sequence[Folder], lessons: Iterable[Lesson]) -> UserGroups:
    """Combine taste folders, parents first, with `place` and `rename` lessons, oldest first."""
    found = UserGroups()
    keys = {folder.path: folder_key(folder.id) for folder in tastes}
    for folder in tastes:
        above = [keys[path] for path in ancestors(folder.path)[:-1] if path in keys]
        name = valid_unicode(os.path.basename(folder.path))
        parent = above[-1] if above else None
        found.add(UserGroup(keys[folder.path], parent, name, folder.id, True, folder.path))
    for lesson in lessons:
        found.follow(lesson)
    used = {
        step.key for key in {key for key, _ in found.placements.values()} for step in found.way(key)
    }
    for key, own in list(found.by_key.items()):
        if not own.is_folder and key not in used:
            del found.by_key[key]
        elif not own.is_folder:
            above_path = found.by_key[own.parent].path if own.parent else ""
            found.by_key[key] = replace(own, path=os.path.join(above_path, folder_name(own.name)))
    return found
