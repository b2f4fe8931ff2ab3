"""K flat groups under the user's pairs."""

from collections import defaultdict

import numpy as np

from ..clustering import bisect, nearest_centre
from ..corpus import Corpus, Floats, Ints, standardisation
from ..methods import GROUPING_METHODS
from ..similarity import unit_length
from ..weighted_space import totals
from .belief_propagation import spread
from .pairs import Pairs
from .penalty_kmeans import NOISE, penalised_kmeans

REPAIRS = 20  # tries for each firm `apart` pair, after which k groups are taken to be too few
MOST_REPAIRS = 10_000  # in all: about a second
CLASH_NATS = 10.0  # what a broken pair costs at first, which outweighs nearly any belief


class GroupingError(ValueError):
    """The tracks cannot be grouped as asked."""


def flat_grouping(
    corpus: Corpus, weights: Floats, k: int, *, method: str = "default", seed: int = 0
) -> Ints:
    """Return a label from 0 to k - 1 for each row; every label is used.

    The default searches until it obeys the pairs, and prefers the newer if it cannot. The paper's
    methods only pay for those that they break, and their noise set ends in the nearest groups.
    """
    if method not in GROUPING_METHODS:
        raise GroupingError(f"there is no method {method!r}: use {', '.join(GROUPING_METHODS)}")
    if not 1 <= k <= len(corpus):
        raise GroupingError(f"cannot make {k} groups of {len(corpus)} analysed tracks")
    rng = np.random.default_rng(seed)
    offset, scale = standardisation(corpus)
    points: Floats = np.asarray(corpus.vectors, np.float32) - offset
    points *= np.sqrt(weights) / scale
    pairs = Pairs.of(() if method == "kmeans" else corpus.answers)
    whole = pairs.neighbourhoods(len(points))
    if method == "default":
        points = unit_length(points)
        labels, beliefs = spread(points, pairs, k, rng)
        labels[np.unique(pairs.rows)] = _obedient(beliefs, pairs, whole, rng)
    else:
        labels, centres = penalised_kmeans(points, pairs, k, rng, noise=method.endswith("noise"))
        labels[labels == NOISE] = nearest_centre(points[labels == NOISE], centres)
    _fill_empty(points, labels, whole, k, rng)
    return labels


def _obedient(beliefs: Floats, pairs: Pairs, whole: Ints, rng: np.random.Generator) -> Ints:
    """Return the likeliest labels of the named rows, mended by local search to obey firm pairs."""
    named = np.unique(pairs.rows)
    names, atom = np.unique(whole[named], return_inverse=True)
    liking = totals(
        np.log(beliefs + 1e-6), np.arange(len(named)), atom, len(names), np.ones(len(named))
    )
    labels = liking.argmax(axis=1)
    apart = atom[np.searchsorted(named, pairs.rows[pairs.firm & ~pairs.together])]
    foes: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for pair, (a, b) in enumerate(apart.tolist()):
        foes[a].append((pair, b))
        foes[b].append((pair, a))
    # A clash that persists grows dearer, which lets the search out of a dead end.
    price = np.linspace(2, 1, len(apart))
    worth, fewest, best = price.copy(), np.inf, labels
    for _ in range(min(REPAIRS * len(apart), MOST_REPAIRS) + 1):
        clashes = np.flatnonzero(labels[apart[:, 0]] == labels[apart[:, 1]])
        if worth[clashes].sum() < fewest:
            fewest, best = worth[clashes].sum(), labels.copy()
        if not len(clashes):
            break
        clash = rng.choice(clashes)
        price[clash] += 1
        moves = []
        for end in apart[clash].tolist():
            its, others = np.array(foes[end]).T
            cost = (
                CLASH_NATS * np.bincount(labels[others], price[its], liking.shape[1]) - liking[end]
            )
            moves.append((cost.min() - cost[labels[end]], end, cost.argmin()))
        _, end, label = min(moves)
        labels[end] = label
    return np.asarray(best[atom])


def _fill_empty(
    points: Floats, labels: Ints, whole: Ints, k: int, rng: np.random.Generator
) -> None:
    """Give each unused label half of a large group, and part linked rows only if all are."""
    for empty in np.setdiff1d(np.arange(k), labels):
        first = np.unique(whole, return_index=True)[1]
        parts = np.bincount(labels[first])
        rows = np.flatnonzero(
            labels == (parts if parts.max() > 1 else np.bincount(labels)).argmax()
        )
        atom = np.unique(whole[rows] if parts.max() > 1 else rows, return_inverse=True)[1]
        mass = np.bincount(atom).astype(np.float32)
        means = totals(points, rows, atom, len(mass), 1 / mass[atom])
        labels[rows[bisect(means, mass, np.empty((0, 3), np.int64), 2, rng)[atom] == 1]] = empty
