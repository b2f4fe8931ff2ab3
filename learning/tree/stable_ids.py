"""Turning a draft into a tree: which previous id each group inherits, and its prototype."""

from collections import Counter

import numpy as np

from ..corpus import Ints, members
from ..hierarchy import Tree, lowest_common_ancestor
from ..weighted_space import WeightedSpace
from .draft import Draft

HEIR_OVERLAP = 0.3  # the Jaccard index from which a new group counts as a vanished one's heir


def finish(draft: Draft, previous: Tree | None, *, keep_prototypes: bool) -> Tree:
    """Return the draft as a tree, with the ids of `previous` wherever a group lives on."""
    nodes = np.array(draft.nodes())
    index = np.full(len(draft.parent) + 1, -1)
    index[nodes] = np.arange(len(nodes))
    ids, prototype = np.full((2, len(nodes)), -1)
    if previous is not None:
        origins = _origins(draft, previous)
        heirs, forebears = index[list(origins)], list(origins.values())
        ids[heirs] = previous.ids[forebears]
        if keep_prototypes:
            prototype[heirs] = previous.prototype[forebears]
    parent, group = index[np.array(draft.parent)[nodes]], index[draft.group]
    folder = np.where(nodes < draft.homes, nodes - 1, -1)
    return Tree(
        ids, parent, folder, group, _prototypes(parent, group, prototype, draft.weighted_space)
    )


def _sizes(parent: Ints, group: Ints) -> list[int]:
    size: list[int] = np.bincount(group[group >= 0], minlength=len(parent)).tolist()
    for node, above in reversed(list(enumerate(parent.tolist()))[1:]):
        size[above] += size[node]
    return size


def _origins(draft: Draft, previous: Tree) -> dict[int, int]:
    """Match nodes with previous groups: those that were kept, then the others by overlap."""
    nodes = draft.nodes()
    origins = {node: draft.origin[node] for node in nodes if node in draft.origin}
    claimed = set(origins.values())
    new = set(nodes[draft.homes :]) - origins.keys()
    if not new or len(claimed) == len(previous.parent):
        return origins
    vanished: list[list[int]] = []  # for each previous group, those lost from its lineage
    for group, parent in enumerate(previous.parent.tolist()):
        vanished.append((vanished[parent] if group else []) + [group] * (group not in claimed))
    rows = np.flatnonzero(np.array([*map(bool, vanished), False])[previous.group])
    moves = Counter(zip(draft.group[rows].tolist(), previous.group[rows].tolist(), strict=True))
    shared: Counter[tuple[int, int]] = Counter()
    for (leaf, old_leaf), count in moves.items():
        for node in new.intersection(draft.lineage(leaf)):
            for group in vanished[old_leaf]:
                shared[node, group] += count
    size, old_size = draft.sizes(), _sizes(previous.parent, previous.group)
    overlaps = [(n / (size[a] + old_size[b] - n), a, b) for (a, b), n in shared.items()]
    for overlap, node, group in sorted(overlaps, reverse=True):
        if overlap >= HEIR_OVERLAP and node not in origins and group not in claimed:
            origins[node] = group
            claimed.add(group)
    return origins


def _prototypes(parent: Ints, group: Ints, known: Ints, weighted_space: WeightedSpace) -> Ints:
    """Complete the `known` prototypes, and replace those that have left their group.

    A prototype is the most central among a group's own rows and its children's prototypes.
    """
    prototype, size = known.copy(), np.array(_sizes(parent, group))
    named = np.flatnonzero(known >= 0)
    prototype[named[lowest_common_ancestor(parent, named, group[known[named]]) != named]] = -1
    wanted = (prototype < 0) & (size > 0)
    rows = np.flatnonzero(wanted[group])
    below = np.flatnonzero(wanted[parent] & (size > 0) & (parent >= 0))
    own, children = members(group[rows]), members(parent[below])
    for node in np.flatnonzero(wanted)[::-1].tolist():
        direct, inner = rows[own.get(node, slice(0))], below[children.get(node, slice(0))]
        candidates = np.concatenate([direct, prototype[inner]])
        points = weighted_space.points(candidates)
        centre = np.concatenate([np.ones(len(direct)), size[inner]]) @ points
        prototype[node] = candidates[np.argmax(points @ centre)]
    return prototype
