"""A learned view as arrays, and the questions that any hierarchy can be asked."""

from dataclasses import dataclass

import numpy as np

from .corpus import Ints, Mask


@dataclass(frozen=True, eq=False)
class Tree:
    """g groups over n rows. The root is index 0, and parents come before their children."""

    ids: Ints  # (g,) lasting ids; -1 for a new group, which the caller numbers
    parent: Ints  # (g,) index; -1 for the root
    folder: Ints  # (g,) the taste folder that the group stands for, or -1
    group: Ints  # (n,) index of the group that directly holds the row; -1 if not yet placed
    prototype: Ints  # (g,) the most typical row, or -1

    def enclosing_folders(self) -> Ints:
        """Return for each group the nearest folder at or above it, or -1."""
        folders: list[int] = []
        for parent, folder in zip(self.parent.tolist(), self.folder.tolist(), strict=True):
            folders.append(folders[parent] if folder < 0 <= parent else folder)
        return np.array(folders, np.int64)


def rooted(parents: Ints) -> Ints:
    """Return the folders as one hierarchy, in which node 0 is the root and folder i is i + 1."""
    return np.concatenate([[-1], parents + 1]).astype(np.int64)


def depths(parent: Ints) -> Ints:
    """Return how far below the root each node lies."""
    depth = np.zeros(len(parent), np.int64)
    above = parent
    while (inside := above >= 0).any():
        depth += inside
        above = np.where(inside, parent[above], -1)
    return depth


def lowest_common_ancestor(parent: Ints, first: Ints, second: Ints) -> Ints:
    """Return the lowest common ancestor of each pair of nodes."""
    depth = depths(parent)
    while (differ := first != second).any():
        lower = depth[first] >= depth[second]
        first = np.where(differ & lower, parent[first], first)
        second = np.where(differ & ~lower, parent[second], second)
    return first


def linked_before(parent: Ints, nodes: Ints) -> Mask:
    """Say for each of (t, 3) nodes whether the first joins the second strictly below the third."""
    x, y, z = nodes.T
    depth = depths(parent)
    return depth[lowest_common_ancestor(parent, x, y)] > depth[lowest_common_ancestor(parent, x, z)]
