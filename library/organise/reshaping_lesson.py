"""Storing one reshaping of a view: its main lesson, the lessons that it implies, and a snapshot."""

import time
from collections.abc import Iterable, Iterator

from ...conventions.spelling import fold
from ...engine.groups import named_group_key
from ...storage.derived import groups, tree_snapshots
from ...storage.user_data import lessons
from ...storage.user_data.lessons import IMPLIED, Kind
from ..browse import browsing
from ..browse.hierarchies import Hierarchy, Node
from ..library import Library
from .group_addresses import Address, address_of, nearest_user_group
from .part_names import unique_name


def tracks_outside_user_subgroups(library: Library, tree: Hierarchy, node: Node) -> list[int]:
    """Return the tracks in and below a group, without those of the user's groups below it."""

    def sound_subtree(group: Node) -> Iterator[int]:
        yield group.id
        for child in group.children:
            if not child.key:
                yield from sound_subtree(child)

    return groups.tracks_in(library.db, tree.view, sound_subtree(node))


class ReshapingLesson:
    """The writer of one reshaping of `tree`. Use it in the transaction that read the tree."""

    def __init__(self, library: Library, tree: Hierarchy) -> None:
        self._library, self._tree, self._at = library, tree, time.time()
        self._before = tree_snapshots.take(library.db, tree.view)

    def adopt(self, node: Node) -> None:
        """Make a group and its ancestors the user's, so that relearning leaves them in place."""
        for group in node.path_from_root():
            if not group.key:
                self.select(group)

    def select(self, node: Node) -> None:
        """Make a group the one that the main lesson acts on, and keep its tracks together.

        A group that formed by sound becomes the user's, with the same id and subgroups.
        """
        if node.folder:
            self._add_group_lesson(address_of(node), ())
            return
        tracks = tracks_outside_user_subgroups(self._library, self._tree, node)
        if node.key:
            self._add_group_lesson(address_of(node), tracks)
            return
        siblings = nearest_user_group(node).children
        node.name = unique_name([node.name], {fold(other.name) for other in siblings if other.key})
        folder, names = address_of(node)
        lesson_id = self._add_group_lesson(Address(folder, (*names, node.name)), tracks)
        node.key = named_group_key(lesson_id, len(names))
        groups.set_key(self._library.db, self._tree.view, node.id, node.key)

    def add_part(self, parent: Node, name: str, tracks: Iterable[int]) -> None:
        """Create one part of a split below a group of the user's, or at the top."""
        folder, names = address_of(parent)
        self._add_group_lesson(Address(folder, (*names, name)), tracks, "split")

    def _add_group_lesson(
        self, address: Address, tracks: Iterable[int], value: str | None = None
    ) -> int:
        lesson = lessons.Lesson(
            "group", IMPLIED, self._tree.view, self._at, tuple(tracks),
            folder=address.folder, names=address.names, value=value,
        )  # fmt: skip
        return lessons.add(self._library.db, lesson)

    def finish(self, kind: Kind, group: Node, destination: Node, *, name: str, other: str) -> int:
        """Store the main lesson about `group`, and return its id.

        `name` is that of the resulting group. `other` is shown beside the name of `group`: the name
        of the group that it joins or moves under, or the names of its parts.
        """
        library, view = self._library, self._tree.view
        tracks = tuple(browsing.find(library, within=(self._tree, group)))
        folder, names = address_of(destination)
        lesson = lessons.Lesson(
            kind, "answer", view, self._at, tracks,
            origin=group.name, destination=other, folder=folder, names=names, value=name,
        )  # fmt: skip
        lesson_id = lessons.add(library.db, lesson)
        tree_snapshots.save(library.db, view, lesson_id, self._before)
        return lesson_id
