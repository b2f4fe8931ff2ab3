"""The folders that hold only the learner's guesses: groups that the user named or reshaped.

Such a group was one cluster among others. The classifier does not know those others, and would
give the group their tracks too. It therefore takes only new tracks, by their neighbours.
"""

from typing import TYPE_CHECKING

import numpy as np

from .corpus import Answer, Corpus, Floats, Ints, Mask, evenly_spaced, positions_by_label
from .hierarchy import Tree
from .similarity import blocks

if TYPE_CHECKING:  # It imports SciPy, which commands that only read a corpus must not load.
    from .weighted_space import WeightedSpace

# The weight as a training example of an unfiled track that was in a group when the user named or
# reshaped it. The user approved the group as a whole, but it was the learner that chose the track.
GUESS_WEIGHT = 0.3
PAIRS_PER_GROUP = 30  # with GUESS_WEIGHT, one group then teaches as much as about ten answers
# The search for neighbours compares at most this many pairs, and this many rows with each new one.
# That keeps it to about a second, and to some tens of megabytes.
MAX_COMPARISONS = 100_000_000
MAX_NEIGHBOURS = 20_000


def implied_answers(parents: Ints, folder: Ints, weight: Floats) -> list[Answer]:
    """Return non-binding answers that say that the guesses under each top folder belong together.

    The arguments are those of `Corpus`. The folders' triples only compare filed rows with each
    other, so without these answers a single merged group would teach the metric nothing.
    """
    top: list[int] = []
    for index, parent in enumerate(parents.tolist()):
        top.append(index if parent < 0 else top[parent])
    rows, rng = np.flatnonzero((folder >= 0) & (weight == GUESS_WEIGHT)), np.random.default_rng(0)
    pairs: list[list[int]] = []
    for inside in positions_by_label(np.array(top, np.int64)[folder[rows]]).values():
        count = min(PAIRS_PER_GROUP, len(inside) // 2)
        pairs += rng.choice(rows[inside], (count, 2), replace=False).tolist()
    return [Answer("together", tuple(pair), GUESS_WEIGHT, binding=False) for pair in pairs]


def folders_to_show(
    corpus: Corpus,
    space: "WeightedSpace",
    previous: Tree | None,
    rows: Ints,
    suggested: Ints,
    changed: Ints | None = None,
) -> Ints:
    """Return the (u,) folder under which to show each of u unfiled `rows`, or -1 for none.

    That is the `suggested` one, except that the classifier moves no row into a folder of guesses,
    nor from one into no folder. A row that is new or `changed` joins one if its neighbour is there.
    """
    guessed = _holds_only_guesses(corpus)
    if previous is None or not guessed.any():
        return suggested
    in_tree = previous.folder_of_rows()[rows]
    unsettled = (previous.group[rows] < 0) | np.isin(rows, () if changed is None else changed)
    in_tree[unsettled] = _folder_of_neighbour(corpus, space, previous, rows[unsettled])
    return np.where(guessed[suggested] | (guessed[in_tree] & (suggested < 0)), in_tree, suggested)


def _holds_only_guesses(corpus: Corpus) -> Mask:
    """Return an (f + 1,) mask over the folders. Its last entry, for the index -1, is False."""
    heaviest, examples = np.zeros(len(corpus.parents) + 1), corpus.is_example
    np.maximum.at(heaviest, corpus.folder[examples], corpus.weight[examples])
    return np.asarray(heaviest == GUESS_WEIGHT)


def _folder_of_neighbour(corpus: Corpus, space: "WeightedSpace", tree: Tree, rows: Ints) -> Ints:
    """Return the folder, or -1, of the row of `tree` that is nearest to each row's bundle.

    A neighbour is a better guide than a group's mean, since a merged group has several sounds.
    """
    members: Ints = np.flatnonzero(tree.group >= 0)
    if not len(rows) or not len(members):
        return np.full(len(rows), -1)
    bundles, bundle = np.unique(corpus.bundle_index[rows], return_inverse=True)
    members = evenly_spaced(members, min(MAX_NEIGHBOURS, MAX_COMPARISONS // len(bundles)))
    points, candidates = space.sums(rows, bundle, len(bundles)), space.points(members)
    nearest = np.empty(len(bundles), np.int64)
    for block in blocks(len(bundles), len(members)):
        is_itself = bundles[block, None] == corpus.bundle_index[members]
        nearest[block] = np.where(is_itself, -np.inf, points[block] @ candidates.T).argmax(axis=1)
    return np.asarray(tree.folder_of_rows()[members[nearest[bundle]]])
