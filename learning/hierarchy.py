"""A view's tree as arrays, and functions on trees: depths and lowest common ancestors.

A tree is given by `parent`, which holds the index of each node's parent, and -1 for the root.
"""

from dataclasses import dataclass

import numpy as np

from .corpus import Ints, Mask

NOT_IN_TREE = -2  # the folder of a row that is in no group yet, as opposed to -1 for "no folder"


@dataclass(frozen=True, eq=False)
class Tree:
    """A hierarchy of g groups over n rows.

    The root is index 0, and parents come before their children.
    """

    ids: Ints  # (g,) ids that outlast a relearning; -1 for a new group, for the caller to set
    parent: Ints  # (g,) index; -1 for the root
    folder: Ints  # (g,) the taste folder that the group stands for, or -1
    group: Ints  # (n,) index of the group that directly holds the row; -1 if none does yet
    prototype: Ints  # (g,) the most typical row, or -1

    def enclosing_folders(self) -> Ints:
        """Return for each group the nearest folder at or above it, or -1."""
        folders: list[int] = []
        for parent, folder in zip(self.parent.tolist(), self.folder.tolist(), strict=True):
            folders.append(folders[parent] if folder < 0 <= parent else folder)
        return np.array(folders, np.int64)

    def folder_of_rows(self) -> Ints:
        """Return the (n,) folder under which each row is shown, -1 for none, or NOT_IN_TREE."""
        return np.append(self.enclosing_folders(), NOT_IN_TREE)[self.group]


def with_root(parents: Ints) -> Ints:
    """Join the folders' `parents` into one tree, where node 0 is the root and i + 1 is folder i."""
    return np.concatenate([[-1], parents + 1]).astype(np.int64)


def depths(parent: Ints) -> Ints:
    """Return how far below the root each node lies."""
    depth = np.zeros(len(parent), np.int64)
    ancestor = parent
    while (has_ancestor := ancestor >= 0).any():
        depth += has_ancestor
        ancestor = np.where(has_ancestor, parent[ancestor], -1)
    return depth


def lowest_common_ancestor(parent: Ints, first: Ints, second: Ints) -> Ints:
    """Return the lowest common ancestor of each pair of nodes."""
    depth = depths(parent)
    while (differ := first != second).any():
        first_is_deeper = depth[first] >= depth[second]
        first = np.where(differ & first_is_deeper, parent[first], first)
        second = np.where(differ & ~first_is_deeper, parent[second], second)
    return first


def linked_before(parent: Ints, nodes: Ints) -> Mask:
    """For (t, 3) nodes (x, y, z), return whether x joins y lower in the tree than it joins z."""
    x, y, z = nodes.T
    depth = depths(parent)
    return depth[lowest_common_ancestor(parent, x, y)] > depth[lowest_common_ancestor(parent, x, z)]
