"""A view's groups as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...conventions.spelling import fold
from ...storage.derived import groups
from ...storage.derived.groups import ROOT
from ...storage.errors import TunetreeError
from ...storage.queries import tracks
from ..library import Library


@dataclass(slots=True, eq=False)
class Node:
    """One group of a view, linked to its parent and its children."""

    id: int
    name: str
    folder: str | None  # the taste folder that it stands for, as an absolute path
    key: str | None  # what it stands for; None if the learner formed it by sound
    prototype: int | None  # the id of its most typical track
    size: int  # the number of its tracks, including those of its descendants
    genre: str | None = None  # the key of the genre that the learner formed it for
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    @property
    def is_section(self) -> bool:
        """Whether the learner formed it by genre."""
        return self.genre is not None

    def walk(self) -> Iterator["Node"]:
        """Yield this group and all below it, parents first."""
        nodes = [self]
        for node in nodes:
            yield node
            nodes += node.children

    def path_from_root(self) -> list["Node"]:
        """Return the groups from the top down to this one, without the root."""
        return [*self.parent.path_from_root(), self] if self.parent else []

    def child(self, name: str) -> "Node | None":
        """Return the child with this name, or else one that differs only in case and accents."""
        exact = next((child for child in self.children if child.name == name), None)
        return exact or next((c for c in self.children if fold(c.name) == fold(name)), None)


@dataclass(frozen=True)
class Hierarchy:
    """The tree of groups of one view, as it was when it was read."""

    view: int
    name: str
    learned: bool
    revision: int  # grows whenever the view changes
    nodes: dict[int, Node]  # by id

    @property
    def root(self) -> Node:
        return self.nodes[ROOT]

    def require(self, name: str | int) -> Node:
        """Return the group that `find` finds, or raise `TunetreeError`."""
        if node := self.find(name):
            return node
        if len(self._named(str(name))) > 1:
            raise TunetreeError(
                f"several groups are called `{name}`; give the path that `tunetree tree` shows"
            )
        raise TunetreeError(f"there is no group `{name}`; `tunetree tree` lists the groups")

    def find(self, name: str | int) -> Node | None:
        """Return the group given by a path such as `Dance/80s`, a unique name or an id, or None."""
        if isinstance(name, int):
            return self.nodes.get(name)
        node: Node | None = self.root
        for part in filter(None, name.split("/")):
            node = node and node.child(part)
        if node:
            return node
        if len(named := self._named(name)) == 1:
            return named[0]
        return next((node for node in self.nodes.values() if str(node.id) == name), None)

    def _named(self, name: str) -> list[Node]:
        return [n for n in self.nodes.values() if name == n.folder or fold(name) == fold(n.name)]


class HierarchyWithMembers(NamedTuple):
    """A view's tree, and the ids of the tracks that lie directly in each of its groups."""

    tree: Hierarchy
    members: dict[int, list[int]]

    def tracks_below(self, node: Node) -> list[int]:
        """Return the ids of the tracks in a group and in all its descendants."""
        return [track for group in node.walk() for track in self.members[group.id]]


def hierarchy(library: Library, name: str) -> Hierarchy:
    """Read the tree of the view with this name."""
    with library.db.reading():
        view, root = library.view(name), library.root.rstrip("/")
        rows, sizes = groups.of_view(library.db, view.id), groups.sizes(library.db, view.id)
    nodes = {
        g.id: Node(
            g.id,
            g.name,
            f"{root}/{g.path}" if g.folder else None,
            g.key,
            g.prototype,
            sizes.get(g.id, 0),
            g.genre,
        )
        for g in rows
    }
    for group in rows:
        if group.parent is not None:
            nodes[group.id].parent = nodes[group.parent]
            nodes[group.parent].children.append(nodes[group.id])
    for node in reversed(list(nodes[ROOT].walk())):
        if node.parent:
            node.parent.size += node.size
    return Hierarchy(view.id, view.name, view.method is not None, view.revision, nodes)


def hierarchy_with_members(library: Library, name: str) -> HierarchyWithMembers:
    """Read a view's tree together with each group's tracks, which are in album order."""
    with library.db.reading():
        tree = hierarchy(library, name)
        members: dict[int, list[int]] = {group: [] for group in tree.nodes}
        for group, track in tracks.members(library.db, tree.view):
            members[group].append(track)
    return HierarchyWithMembers(tree, members)
