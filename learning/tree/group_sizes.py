"""Keeping a tree browsable: no group holds too many tracks or has too many children."""

import numpy as np

from ..clustering import Splitter, bisect, centres, lloyd, nearest_centre
from ..corpus import Floats, Ints, Mask, classes, members
from ..hierarchy import lowest_common_ancestor
from ..similarity import unit_length
from .draft import Draft

MOST_TRACKS = 80  # directly in one group: two screens
MOST_CHILDREN = 14  # beyond the user's own folders
NEW_CHILDREN = 12  # at most, when a group is divided, which leaves room for later ones
NEW_LEAF = 36  # tracks aimed at in a new leaf
ROOMY_LEAF = 48  # a leaf that is changing anyway divides from here, so later arrivals fit
CHANGING = 0.25  # the share of newcomers from which a leaf counts as changing anyway
BARE_ROOT = 11  # tracks from which a library without folders is worth dividing
FIRST_GROUPS = 8  # that such a library gets even if they are then smaller than NEW_LEAF
FIRST_LEAF = 6  # tracks, at least, aimed at in each of those
SAMPLE = 20_000  # points that a splitter sees, since it copies them; k-means extends its work
JITTER = 1e-3  # of a unit vector: parts identical tracks evenly, and changes nothing else


def atoms(ties: Ints, bundles: Ints) -> Ints:
    """Number the sets of rows that stay whole: each tie, with the untied rest of its bundles."""
    bundle = np.unique(bundles, return_inverse=True)[1]
    tie_of_bundle = np.full(len(bundle), -1)
    tie_of_bundle[bundle[ties >= 0]] = ties[ties >= 0]
    return classes(np.where(ties >= 0, ties, tie_of_bundle[bundle]), bundle)


class Divider:
    """Divides the groups of a draft without breaking an answer that it obeys.

    `ties` (n,) is equal for rows that must share a leaf and -1 for the rest; `bundles` (n,) is
    equal for rows that should. `triples` guide the splitter, the most important first.
    """

    def __init__(
        self, draft: Draft, splitter: Splitter, ties: Ints, bundles: Ints, triples: Ints, seed: int
    ) -> None:
        self.draft, self.splitter, self.seed = draft, splitter, seed
        self.ties, self.bundles, self.triples = ties, bundles, triples

    def divide_large(self, newcomer: Mask) -> None:
        """Divide every leaf that holds too many rows, and keep the root free of rows."""
        draft = self.draft
        held = draft.held()
        changing = np.bincount(draft.group, newcomer, len(held)) >= CHANGING * held
        limit = np.where(changing, ROOMY_LEAF, MOST_TRACKS)
        limit[0] = BARE_ROOT
        rows = np.flatnonzero((held > limit)[draft.group])
        pending: list[tuple[int, Ints]]
        pending = [(node, rows[at]) for node, at in members(draft.group[rows]).items()]
        while pending:
            parts = self._divide(*pending.pop())
            pending += [(leaf, inner) for leaf, inner in parts if len(inner) > ROOMY_LEAF]
        if draft.homes > 1 and (draft.group == 0).any():
            draft.wrap(0)

    def _divide(self, node: int, rows: Ints) -> list[tuple[int, Ints]]:
        atom = atoms(self.ties[rows], self.bundles[rows])
        if atom.max() == 0 and len(rows) > MOST_TRACKS:
            atom = classes(self.ties[rows])
        if atom.max() == 0:
            return []
        leaves = len(rows) / NEW_LEAF
        if node == 0:
            leaves = max(leaves, min(FIRST_GROUPS, len(rows) / FIRST_LEAF))
        levels = max(1, np.ceil(np.log(leaves) / np.log(NEW_CHILDREN)))
        k = NEW_CHILDREN if levels > 1 and node == 0 else max(2, round(leaves ** (1 / levels)))
        mass = np.bincount(atom).astype(np.float32)
        points = self.draft.weighted_space.sums(rows, atom, len(mass), 1 / mass[atom])
        inside = self.triples[(self.draft.group[self.triples] == node).all(axis=1)]
        labels = self._split(points, mass, atom[np.searchsorted(rows, inside)], k, int(rows[0]))
        parts = [(self.draft.add(node), rows[at]) for at in members(labels[atom]).values()]
        for leaf, inner in parts:
            self.draft.group[inner] = leaf
        self.draft.divided.append(node)
        return parts

    def _split(self, points: Floats, mass: Floats, triples: Ints, k: int, salt: int) -> Ints:
        rng = np.random.default_rng([self.seed, salt])
        points[:, :8] += JITTER * rng.standard_normal(points[:, :8].shape, np.float32)
        if len(points) <= SAMPLE:
            return self.splitter(points, mass, triples, min(k, len(points)), rng)
        sample = np.union1d(rng.choice(len(points), SAMPLE, replace=False), triples[:SAMPLE])
        local = np.searchsorted(sample, triples[:SAMPLE])
        fitted = self.splitter(points[sample], mass[sample], local, k, rng)
        labels = nearest_centre(points, centres(points[sample], mass[sample], fitted))
        labels[sample] = fitted
        return lloyd(points, mass, labels)

    def flatten(self, closer: Ints) -> None:
        """Let the parts of a divided leaf take its place where there is room.

        A group stays if it is where the pair of one of the `closer` triples meets.
        """
        draft = self.draft
        x, y, _ = draft.group[closer].T
        needed = set(lowest_common_ancestor(np.array(draft.parent), x, y).tolist())
        alive = set(draft.nodes()[draft.homes :]) - needed
        for node in reversed(draft.divided):
            if node in alive and draft.children[node]:
                siblings = len(draft.children[draft.parent[node]]) - 1
                if siblings + len(draft.children[node]) <= MOST_CHILDREN:
                    draft.dissolve(node)
                    alive.remove(node)

    def gather_crowded(self) -> None:
        """Put a level between any group and its children if those are too many."""
        draft = self.draft
        crowded = [node for node in draft.nodes() if len(draft.children[node]) > MOST_CHILDREN]
        while crowded:
            node = crowded.pop()
            children = np.array(draft.children[node])
            branch = np.full(len(draft.parent), -1)
            for position, child in enumerate(children.tolist()):
                branch[draft.beneath(child)] = position
            rows = np.flatnonzero(branch[draft.group] >= 0)
            points = unit_length(
                draft.weighted_space.sums(rows, branch[draft.group[rows]], len(children))
            )
            rng = np.random.default_rng(self.seed)
            labels = bisect(points, np.ones(len(points)), self.triples[:0], NEW_CHILDREN, rng)
            for alike in members(labels).values():
                if len(alike) > 1:
                    between = draft.add(node)
                    for child in children[alike].tolist():
                        draft.reparent(child, between)
                    crowded += [between] * (len(alike) > MOST_CHILDREN)
