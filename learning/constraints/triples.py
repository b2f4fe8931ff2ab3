"""What folders and answers mean: must-link-before triples (x, y, z), and pairs.

A triple says that x joins y lower in the hierarchy than it joins z. A folder tree gives a cubic
number of them, so they are counted and sampled, never listed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..corpus import Answer, Corpus, Floats, Ints, Mask, Rows
from ..hierarchy import Tree, linked_before, rooted


@dataclass(frozen=True, eq=False)
class Audit:
    """How many constraints there are, the share that a tree satisfies, and a sample of triples."""

    count: int
    satisfied: float
    triples: Ints  # (s, 3)
    held: Mask  # (s,)


def closer_triples(answers: Sequence[Answer]) -> Ints:
    """Return the rows of the `closer` answers, as (t, 3)."""
    return np.array([a.rows for a in answers if a.kind == "closer"], np.int64).reshape(-1, 3)


def tabulated(answers: Sequence[Answer]) -> tuple[NDArray[np.str_], Ints]:
    """Return the answers' kinds and their (m, 3) rows, in which a pair repeats its second."""
    rows = np.array([(*answer.rows[:2], answer.rows[-1]) for answer in answers], np.int64)
    return np.array([answer.kind for answer in answers], str), rows.reshape(-1, 3)


def obeyed(parent: Ints, group: Ints, answers: Sequence[Answer]) -> Mask:
    """Say which answers a hierarchy obeys. One that names an unplaced row is not obeyed."""
    kind, rows = tabulated(answers)
    nodes = group[rows]
    held = (nodes[:, 0] == nodes[:, 1]) == (kind == "together")
    held[kind == "closer"] = linked_before(parent, np.maximum(nodes[kind == "closer"], 0))
    return np.asarray(held & (nodes >= 0).all(axis=1))


class FolderTriples:
    """The triples that the folders give among the `examples`, which are rows.

    Examples are laid out so that each folder's, with its subfolders', are one range. The triples
    of x at the folder F above it are then: any y in F's range but not in the range below it that
    holds x, and any z outside F's range.
    """

    def __init__(self, corpus: Corpus, examples: Ints) -> None:
        self._parent = rooted(corpus.parents)
        parents = self._parent.tolist()
        node = corpus.folder[examples] + 1
        own = np.bincount(node, minlength=len(parents)).tolist()
        size, start, taken = own.copy(), [0] * len(own), own.copy()
        for child in range(len(parents) - 1, 0, -1):
            size[parents[child]] += size[child]
        for child, parent in enumerate(parents[1:], start=1):
            start[child] = start[parent] + taken[parent]
            taken[parent] += size[child]
        self._size, self._start = np.array(size), np.array(start)
        order = np.argsort(self._start[node], kind="stable")
        self.rows, self._node = examples[order], node[order]

    def counts(self) -> Ints:
        """Return how many triples begin with each of `rows`."""
        count = np.zeros(len(self.rows), np.int64)
        node, inner = self._node, np.ones_like(count)
        while node.any():
            count += (self._size[node] - inner) * (len(self.rows) - self._size[node])
            node, inner = np.maximum(self._parent[node], 0), self._size[node]
        return count

    def sample(self, chance: Floats, count: int, rng: np.random.Generator) -> Ints:
        """Draw triples whose x is one of `rows` by `chance`, and any of its triples alike."""
        available = self.counts()
        chance = np.where(available > 0, chance, 0).astype(np.float64)
        if not chance.any():
            return np.empty((0, 3), np.int64)
        x = rng.choice(len(self.rows), count, p=chance / chance.sum())
        number, (y, z) = rng.integers(available[x]), np.zeros((2, count), np.int64)
        node, inner, inner_start = self._node[x], np.ones_like(x), x
        while node.any():
            size, start = self._size[node], self._start[node]
            outside = len(self.rows) - size
            here = (number >= 0) & (number < (size - inner) * outside)
            near, far = np.divmod(number, np.maximum(outside, 1))
            y[here] = (start + near + inner * (start + near >= inner_start))[here]
            z[here] = (far + size * (far >= start))[here]
            number = number - (size - inner) * outside
            node, inner, inner_start = np.maximum(self._parent[node], 0), size, start
        return np.take(self.rows, np.stack([x, y, z], axis=1))


def distinct_examples(corpus: Corpus, preferred: Rows = ()) -> Ints:
    """Return the rows that teach, one for each recording, so that no triple parts two copies."""
    rows = np.flatnonzero(corpus.teaching)
    single = np.bincount(corpus.copies[rows], minlength=len(corpus))[corpus.copies[rows]] == 1
    copied = rows[~single]
    copied = copied[np.lexsort((-corpus.weight[copied], ~np.isin(copied, preferred)))]
    chosen = copied[np.unique(corpus.copies[copied], return_index=True)[1]]
    return np.sort(np.concatenate([rows[single], chosen]))


def answers_about(corpus: Corpus, rows: Rows | None) -> list[Answer]:
    """Return the answers that name one of `rows`, or all of them."""
    if rows is None:
        return list(corpus.answers)
    wanted = set(np.asarray(rows).tolist())
    return [answer for answer in corpus.answers if not wanted.isdisjoint(answer.rows)]


def count_constraints(corpus: Corpus, rows: Rows | None = None) -> int:
    """Return how many triples and pairs there are, or how many involve one of `rows`."""
    examples = distinct_examples(corpus, () if rows is None else rows)
    count = int(FolderTriples(corpus, examples).counts().sum())
    if rows is not None:
        count -= int(FolderTriples(corpus, examples[~np.isin(examples, rows)]).counts().sum())
    return count + len(answers_about(corpus, rows))


def audit_triples(
    corpus: Corpus, tree: Tree, rows: Rows | None = None, *, samples: int, seed: int
) -> Audit:
    """Count the constraints, or those that involve `rows`, and test a sample against `tree`.

    All the answers are tested. Up to half of the sample is answers, the broken ones first.
    """
    rng = np.random.default_rng(seed)
    examples = distinct_examples(corpus, () if rows is None else rows)
    folders = FolderTriples(corpus, examples)
    answers, count = answers_about(corpus, rows), count_constraints(corpus, rows)
    from_folders = count - len(answers)
    chance = folders.counts() * (1.0 if rows is None else 1.0 * np.isin(folders.rows, rows))
    drawn = folders.sample(chance, samples, rng)
    if from_folders and rows is not None and not len(drawn):
        # Rows that are alone in a top folder are only ever the odd one out.
        others = FolderTriples(corpus, examples[~np.isin(examples, rows)])
        drawn = others.sample(others.counts().astype(float), samples, rng)
        drawn[:, 2] = rng.choice(examples[np.isin(examples, rows)], len(drawn))
    drawn = rng.permutation(np.unique(drawn, axis=0))

    def holds(triples: Ints) -> Mask:
        return linked_before(tree.parent, np.maximum(tree.group[triples], 0))

    satisfied = from_folders * (holds(drawn).mean() if len(drawn) else 1.0)
    satisfied += obeyed(tree.parent, tree.group, answers).sum()
    asked = closer_triples(answers)
    asked = asked[np.argsort(holds(asked), kind="stable")]
    room = max(samples - len(drawn), samples // 2)
    triples = np.concatenate([asked[:room], drawn])[:samples]
    return Audit(count, float(satisfied / count) if count else 1.0, triples, holds(triples))
