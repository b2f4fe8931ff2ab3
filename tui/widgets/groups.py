"""A view's groups, as a tree that folds."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import ClassVar

from textual.binding import BindingType

from ...library.browse.hierarchies import Hierarchy, Node
from .. import styled
from ..binding import bind
from ..styled import Span
from .rows import Rows


class GroupTree(Rows[Node]):
    BINDINGS: ClassVar[list[BindingType]] = [bind("left,h", "fold"), bind("right,l", "unfold")]

    def __init__(self) -> None:
        super().__init__()
        self.hierarchy: Hierarchy | None = None
        self._unfolded: defaultdict[int, set[int]] = defaultdict(set)  # by view

    @property
    def group(self) -> tuple[Hierarchy, Node] | None:
        return (self.hierarchy, self.current) if self.hierarchy and self.current else None

    @property
    def _open(self) -> set[int]:
        return self._unfolded[self.hierarchy.view if self.hierarchy else 0]

    def identity(self, item: Node) -> Hashable:
        return item.id

    def reveal(self, hierarchy: Hierarchy, group: int) -> None:
        """Show a view with the cursor on one of its groups."""
        self.hierarchy = hierarchy
        node = hierarchy.nodes.get(group, hierarchy.root)
        self._open.update(above.id for above in node.path_from_root()[:-1])
        nodes = list(self._visible(hierarchy.root))
        self.show(nodes, nodes.index(node))

    def renew(self, hierarchy: Hierarchy) -> None:
        """Show a newer state of the view. If the cursor's group is gone, its parent stands in."""
        way = self.current.path_from_root() if self.current else []
        kept = next((node.id for node in reversed(way) if node.id in hierarchy.nodes), None)
        if way and kept != way[-1].id:
            self.reveal(hierarchy, kept or hierarchy.root.id)
            return
        self.hierarchy = hierarchy
        if kept:
            self._open.update(above.id for above in hierarchy.nodes[kept].path_from_root()[:-1])
        self._redraw()

    def _visible(self, node: Node) -> Iterator[Node]:
        yield node
        if node.parent is None or node.id in self._open:
            for child in node.children:
                yield from self._visible(child)

    def _redraw(self) -> None:
        if self.hierarchy:
            self.show(list(self._visible(self.hierarchy.root)))

    def _toggle(self, node: Node) -> None:
        self._open.symmetric_difference_update({node.id})
        self._redraw()

    def action_fold(self) -> None:
        if (node := self.current) and node.parent:
            if node.children and node.id in self._open:
                self._toggle(node)
            else:
                self.move_to(self.items.index(node.parent))

    def action_unfold(self) -> None:
        if (node := self.current) and node.parent and node.children and node.id not in self._open:
            self._toggle(node)
        else:
            self.screen.focus_next()

    def line_clicked(self, x: int, *, twice: bool) -> None:
        if (node := self.current) and (twice or 0 < 2 * len(node.path_from_root()) - x <= 2):
            self._toggle(node)

    def line(self, item: Node, width: int) -> list[Span]:
        size = f" {item.size:,}"
        if item.parent is None:
            return [
                (styled.fit("All tracks", width - len(size)), styled.STRONG),
                (size, styled.FAINT),
            ]
        guides = "│ " * min(len(item.path_from_root()) - 1, width // 4)
        arrow = ("▾ " if item.id in self._open else "▸ ") if item.children else "  "
        name, style = (f"{item.name}/", styled.BRAND) if item.folder else (item.name, styled.PLAIN)
        return [
            (guides, styled.RULE),
            (arrow, styled.FAINT),
            (styled.fit(name, width - len(guides + arrow + size)), style),
            (size, styled.FAINT),
        ]
