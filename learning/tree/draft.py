"""A tree while it is being edited.

A node is a *home* (the root or a folder's group) or a *sound group*. A node holds rows directly
only if it has no sound children. Node 0 is the root and node i + 1 is folder i.
"""

from collections.abc import Iterator

import numpy as np

from ..corpus import Corpus, Ints, members
from ..hierarchy import Tree, rooted
from ..similarity import blocks, unit_length
from ..weighted_space import WeightedSpace

UNPLACED = -1


class Draft:
    """The folders of `corpus`, with the sound groups and rows of `previous` that still fit."""

    def __init__(
        self, corpus: Corpus, weighted_space: WeightedSpace, previous: Tree | None
    ) -> None:
        self.weighted_space = weighted_space
        self.homes = len(corpus.parents) + 1
        self.parent: list[int] = rooted(corpus.parents).tolist()
        self.home = list(range(self.homes))
        self.children: list[list[int]] = [[] for _ in self.parent]  # sound ones only
        self.subfolders = np.bincount(corpus.parents + 1, minlength=self.homes).tolist()
        self.group: Ints = np.full(len(corpus), UNPLACED, np.int64)
        self.divided: list[int] = []  # nodes that were leaves when the editing began
        self.origin: dict[int, int] = {}  # node -> index in the previous tree
        if previous is not None:
            self._adopt(previous)

    def _adopt(self, previous: Tree) -> None:
        nodes: list[int] = []
        for index, (parent, folder) in enumerate(
            zip(previous.parent.tolist(), previous.folder.tolist(), strict=True)
        ):
            if parent < 0:
                nodes.append(0)
            elif folder >= 0 and folder + 1 not in self.origin:
                nodes.append(folder + 1)
            else:
                nodes.append(self.add(nodes[parent]))
            self.origin[nodes[-1]] = index
        self.group = np.array([*nodes, UNPLACED])[previous.group]

    def add(self, parent: int) -> int:
        """Make a sound group under `parent`."""
        self.parent.append(parent)
        self.home.append(self.home[parent])
        self.children.append([])
        self.children[parent].append(len(self.parent) - 1)
        return len(self.parent) - 1

    def reparent(self, node: int, parent: int) -> None:
        self.children[self.parent[node]].remove(node)
        self.children[parent].append(node)
        self.parent[node] = parent

    def dissolve(self, node: int) -> None:
        """Remove a sound group, and give its children and rows to its parent."""
        if not self.children[node]:
            self.group[self.group == node] = self.parent[node]
        for child in list(self.children[node]):
            self.reparent(child, self.parent[node])
        self.children[self.parent[node]].remove(node)

    def wrap(self, node: int) -> int:
        """Move the rows that `node` holds into a new leaf beneath it."""
        leaf = self.add(node)
        self.group[self.group == node] = leaf
        return leaf

    def beneath(self, node: int) -> list[int]:
        """Return `node` and its sound descendants, parents first."""
        nodes = [node]
        for inner in nodes:
            nodes += self.children[inner]
        return nodes

    def nodes(self) -> list[int]:
        """Return every node that is in the tree, parents first."""
        sound = [node for home in range(self.homes) for node in self.beneath(home)[1:]]
        return [*range(self.homes), *sound]

    def lineage(self, node: int) -> Iterator[int]:
        """Yield `node` and its ancestors, the root last."""
        while node >= 0:
            yield node
            node = self.parent[node]

    def held(self) -> Ints:
        """Return how many rows each node holds directly."""
        return np.bincount(self.group + 1, minlength=len(self.parent) + 1)[1:]

    def sizes(self) -> list[int]:
        """Return how many rows each node holds, with those of its sound descendants."""
        size: list[int] = self.held().tolist()
        for node in reversed(self.nodes()[self.homes :]):
            size[self.parent[node]] += size[node]
        return size

    def home_of_rows(self) -> Ints:
        return np.array([*self.home, UNPLACED])[self.group]

    def vacate(self) -> None:
        """Drop the empty sound groups. Of a node's own rows and its children's, keep the more."""
        size, held = self.sizes(), self.held().tolist()
        evicted = []
        for node in self.nodes():
            if self.children[node] and 2 * held[node] >= size[node]:
                evicted += self.beneath(node)[1:]
                self.children[node] = []
            elif self.children[node]:
                evicted.append(node)
                self.children[node] = [child for child in self.children[node] if size[child]]
        self.group[np.isin(self.group, evicted)] = UNPLACED

    def prune(self) -> None:
        """Drop the empty sound groups, and any that is an only child."""
        self.vacate()
        for node in reversed(self.nodes()):
            if len(self.children[node]) != 1 or (node < self.homes and self.subfolders[node]):
                continue
            self.dissolve(self.children[node][0] if node < self.homes else node)

    def settle(self, rows: Ints, homes: Ints, bundles: Ints) -> None:
        """Put rows into the nearest leaf of their homes, those of one bundle into the same."""
        self.group[rows] = homes
        by_home = {home: rows[at] for home, at in members(homes).items() if self.children[home]}
        if not by_home:
            return
        settled = np.flatnonzero(np.isin(self.home_of_rows(), list(by_home)))
        centre = unit_length(
            self.weighted_space.sums(settled, self.group[settled], len(self.parent))
        )
        mate = np.full(len(bundles), UNPLACED)
        in_leaves = settled[self.group[settled] >= self.homes]
        mate[bundles[in_leaves]] = self.group[in_leaves]
        for home, arrivals in by_home.items():
            leaves = np.array([node for node in self.beneath(home) if not self.children[node]])
            names, bundle = np.unique(bundles[arrivals], return_inverse=True)
            points = self.weighted_space.sums(arrivals, bundle, len(names))
            nearest = np.concatenate(
                [
                    np.argmax(points[block] @ centre[leaves].T, axis=1)
                    for block in blocks(len(points), len(leaves))
                ]
            )
            chosen = np.where(np.isin(mate[names], leaves), mate[names], leaves[nearest])
            self.group[arrivals] = chosen[bundle]
