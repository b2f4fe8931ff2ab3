"""Naming the groups of a learned view."""

from functools import cache, cached_property

import numpy as np

from ...conventions.spelling import fold
from ...learning.corpus import Ints, members
from ...learning.hierarchy import Tree
from ...storage.database import Database
from ...storage.queries.tracks import Track, by_ids
from ..groups import name_for_tracks, sample_of, trait_shares
from ..model import ViewData

_NONE = np.empty(0, np.int64)


def names_for(db: Database, view_data: ViewData, tree: Tree, *, keep: bool) -> list[str]:
    """Name every group, distinctly from its siblings. With `keep`, only new ones are described."""
    names = []
    for group_id, folder in zip(tree.ids.tolist(), tree.folder.tolist(), strict=True):
        old = view_data.groups.get(group_id)
        if folder >= 0:
            names.append(view_data.destinations.by_key[view_data.keys[folder]].name)
        else:
            names.append(old.name if keep and old and not old.key else "")
    names[0] = view_data.view.name
    sampler = _Sampler(db, view_data, tree)
    folders = tree.folder.tolist()
    for parent, siblings in members(tree.parent).items():
        if len({names[group] for group in siblings.tolist()} - {""}) == len(siblings):
            continue
        taken = {fold(names[parent])} if parent > 0 else set()
        for group in sorted(siblings.tolist(), key=lambda g: (folders[g] < 0, not names[g])):
            if folders[group] < 0 and (not names[group] or fold(names[group]) in taken):
                names[group] = name_for_tracks(
                    sampler.sample(group), sampler.profile(parent), taken
                )
            taken.add(fold(names[group]))
    return names


class _Sampler:
    def __init__(self, db: Database, view_data: ViewData, tree: Tree) -> None:
        self._db, self._ids, self._tree = db, view_data.ids, tree
        self.profile = cache(lambda group: trait_shares(self.sample(group)))

    @cached_property
    def _contents(self) -> tuple[dict[int, Ints], dict[int, Ints]]:
        return members(self._tree.parent), members(self._tree.group)

    def sample(self, group: int) -> list[Track]:
        children, direct = self._contents
        below = [group]
        for own in below:
            below += children.get(own, _NONE).tolist()
        rows = sample_of(np.concatenate([direct.get(own, _NONE) for own in below]).tolist())
        if (prototype := self._tree.prototype[group]) >= 0:
            rows = [prototype, *(row for row in rows if row != prototype)]
        return by_ids(self._db, self._ids[rows].tolist())
