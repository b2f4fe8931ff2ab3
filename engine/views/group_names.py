"""Naming the groups of a learned view."""

from functools import cache, cached_property

import numpy as np

from ...conventions.spelling import fold
from ...learning.corpus import Ints, positions_by_label
from ...learning.hierarchy import Tree
from ...storage.database import Database
from ...storage.queries.tracks import Track, by_ids
from ..groups import name_for_tracks, sample_for_traits, trait_shares
from ..model import ViewData

_EMPTY = np.empty(0, np.int64)


def name_groups(db: Database, view_data: ViewData, tree: Tree, *, keep_names: bool) -> list[str]:
    """Return a name for each group of `tree`, in its order, that differs from its siblings' names.

    The user's groups keep their names, and the others are named after their tracks' traits. With
    `keep_names`, a group that is already stored keeps its name unless a sibling has it too.
    """
    names = []
    for group_id, folder in zip(tree.ids.tolist(), tree.folder.tolist(), strict=True):
        old = view_data.groups.get(group_id)
        if folder >= 0:
            names.append(view_data.user_groups.by_key[view_data.folder_keys[folder]].name)
        else:
            names.append(old.name if keep_names and old and not old.key else "")
    names[0] = view_data.view.name
    sampler = _Sampler(db, view_data, tree)
    folders = tree.folder.tolist()
    for parent, siblings in positions_by_label(tree.parent).items():
        if len({names[group] for group in siblings.tolist()} - {""}) == len(siblings):
            continue
        # The user's groups claim their names first, then other named groups, then new ones.
        taken = {fold(names[parent])} if parent > 0 else set()
        for group in sorted(siblings.tolist(), key=lambda g: (folders[g] < 0, not names[g])):
            if folders[group] < 0 and (not names[group] or fold(names[group]) in taken):
                names[group] = name_for_tracks(
                    sampler.sample(group), sampler.trait_shares(parent), taken
                )
            taken.add(fold(names[group]))
    return names


class _Sampler:
    """A reader of sample tracks from the groups of a tree, which it knows by their index."""

    def __init__(self, db: Database, view_data: ViewData, tree: Tree) -> None:
        self._db, self._ids, self._tree = db, view_data.ids, tree
        self.trait_shares = cache(lambda group: trait_shares(self.sample(group)))

    @cached_property
    def _contents(self) -> tuple[dict[int, Ints], dict[int, Ints]]:
        """The child groups of each group, and the rows that lie directly in each."""
        return positions_by_label(self._tree.parent), positions_by_label(self._tree.group)

    def sample(self, group: int) -> list[Track]:
        """Return a sample of the tracks in and below a group, with its most typical one first."""
        children, direct = self._contents
        subtree = [group]
        for descendant in subtree:
            subtree += children.get(descendant, _EMPTY).tolist()
        rows = sample_for_traits(
            np.concatenate([direct.get(descendant, _EMPTY) for descendant in subtree]).tolist()
        )
        if (prototype := self._tree.prototype[group]) >= 0:
            rows = [prototype, *(row for row in rows if row != prototype)]
        return by_ids(self._db, self._ids[rows].tolist())
