"""Making groups that the learner formed the user's, so that a lesson can refer to them."""

from collections.abc import Iterable, Iterator

from ...conventions.spelling import fold
from ...engine.groups import named_group_key
from ...storage.derived import groups
from ...storage.user_data import lessons
from ...storage.user_data.lessons import IMPLIED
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


class GroupAdopter:
    """The writer of the `group` lessons that are implied by one lesson, which has the time `at`.

    Use it in the transaction that read `tree`.
    """

    def __init__(self, library: Library, tree: Hierarchy, at: float) -> None:
        self._library, self._tree, self._at = library, tree, at

    def adopt(self, node: Node) -> None:
        """Make a group and its ancestors the user's, so that relearning leaves them in place."""
        for group in node.path_from_root():
            if not group.key:
                self._adopt_with_sections(group)

    def _adopt_with_sections(self, node: Node) -> None:
        """Make a group the user's, with the same id and subgroups.

        The sections below it are adopted too, since the learner divides a user's group by sound.
        """
        sections = [child for child in node.children if child.is_section and not child.key]
        tracks = set(tracks_outside_user_subgroups(self._library, self._tree, node)).difference(
            *(tracks_outside_user_subgroups(self._library, self._tree, child) for child in sections)
        )
        siblings = nearest_user_group(node).children
        node.name = unique_name([node.name], {fold(other.name) for other in siblings if other.key})
        folder, names = address_of(node)
        lesson_id = self._add_group_lesson(Address(folder, (*names, node.name)), sorted(tracks))
        node.key = named_group_key(lesson_id, len(names))
        groups.set_key(self._library.db, self._tree.view, node.id, node.key)
        for child in sections:
            self._adopt_with_sections(child)

    def _add_group_lesson(
        self, address: Address, tracks: Iterable[int], value: str | None = None
    ) -> int:
        lesson = lessons.Lesson(
            "group", IMPLIED, self._tree.view, self._at, tuple(tracks),
            folder=address.folder, names=address.names, value=value,
        )  # fmt: skip
        return lessons.add(self._library.db, lesson)
