"""Building a view's tree from the previous one, so that it changes no more than it must."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ..clustering import Splitter
from ..constraints import (
    Linkage,
    Precedence,
    closer_triples,
    entanglements,
    hopeless,
    named_rows,
    obeyed,
)
from ..corpus import Answer, Corpus, Floats, Ints, Mask
from ..hierarchy import Tree
from ..weighted_space import WeightedSpace
from .draft import UNPLACED, Draft
from .enforce_answers import AnswerEnforcer
from .group_sizes import Divider
from .stable_ids import finish

# A fresh division of n tracks replaces the present one if it is CLEAR_GAIN + LUCK / √n times as
# tight. Two divisions of a few dozen tracks differ by half through luck alone.
CLEAR_GAIN, LUCK = 1.1, 5.0
SMALL_FOLDER = 24  # tracks; a folder that has shrunk to this loses its sound groups
MOST_FOLLOWED = 50  # moved rows whose neighbours are looked at; more are a job for relearning


@dataclass(frozen=True, eq=False)
class TreeBuilder:
    """The rows of `corpus` in the homes that were chosen for them, under its answers.

    `folders` (n,) is the folder whose group each row belongs under, or -1 for none.
    """

    corpus: Corpus
    weighted_space: WeightedSpace
    folders: Ints
    splitter: Splitter
    obeys: bool
    previous: Tree | None
    seed: int = 0

    def relearned(self) -> Tree:
        """Return the previous tree brought up to date, and rebuilt where that is a clear gain."""
        draft = self._grown(self.previous, self._nobody)
        if self.previous is not None and any(draft.children):
            stale = _outdone(draft, self._grown(None, self._nobody))
            if stale.any():
                draft = self._grown(self.previous, self._nobody, cleared=stale)
        return finish(draft, self.previous, keep_prototypes=False)

    def touched(self, rows: Ints) -> Tree:
        """Return the previous tree with `rows` placed anew."""
        unsettled = self._nobody.copy()
        unsettled[rows] = True
        draft = self._grown(self.previous, unsettled & ~self._constrained)
        return finish(draft, self.previous, keep_prototypes=True)

    @cached_property
    def _nobody(self) -> Mask:
        return np.zeros(len(self.corpus), bool)

    @cached_property
    def _answers(self) -> list[Answer]:
        """The answers to obey, newest first."""
        answers = [answer for answer in self.corpus.answers[::-1] if answer.binding and self.obeys]
        answers = [*compress(answers, ~hopeless(self.corpus, answers))]
        doubtful = np.ones(len(answers), bool)
        if answers and self.previous is not None:
            draft = Draft(self.corpus, self.weighted_space, self.previous)
            filed = self.corpus.folder >= 0
            draft.group[filed & (draft.home_of_rows() != self.folders + 1)] = UNPLACED
            doubtful = ~obeyed(np.array(draft.parent), draft.group, answers)
        lost = Precedence(self.corpus).overruled(answers, np.flatnonzero(doubtful).tolist())
        return [answer for rank, answer in enumerate(answers) if rank not in lost]

    @cached_property
    def _knots(self) -> Ints:
        """For each row that answers name, the leader of those entangled with it, else -1."""
        return _leaders(entanglements(self._answers), self._answers, len(self.corpus))

    @cached_property
    def _constrained(self) -> Mask:
        return self._knots >= 0

    @cached_property
    def _ties(self) -> Ints:
        together = [answer for answer in self._answers if answer.kind == "together"]
        return _leaders(Linkage(answer.rows for answer in together), together, len(self.corpus))

    def _grown(self, previous: Tree | None, unsettled: Mask, cleared: Mask | None = None) -> Draft:
        """Edit `previous` into shape, with `unsettled` rows and `cleared` homes placed anew."""
        draft = Draft(self.corpus, self.weighted_space, previous)
        homes = self.folders + 1
        newcomer = (draft.home_of_rows() != homes) & ~self._pulled(draft)
        if cleared is not None:
            newcomer |= cleared[draft.home_of_rows()]
        draft.group[newcomer | unsettled] = UNPLACED
        draft.vacate()
        rows = np.flatnonzero(draft.group == UNPLACED)
        draft.settle(rows, homes[rows], self.corpus.bundles)
        closer = closer_triples(self._answers)
        divider = Divider(draft, self.splitter, self._ties, self.corpus.bundles, closer, self.seed)
        divider.divide_large(newcomer)
        self._obey(draft)
        divider.divide_large(self._nobody)
        draft.prune()
        divider.flatten(closer)
        divider.gather_crowded()
        return draft

    def _pulled(self, draft: Draft) -> Mask:
        """Mark the unfiled rows that answers hold in the home of another row, with their albums."""
        pulled = self._nobody.copy()
        rows = np.flatnonzero(self._constrained)
        knots = self._knots[rows] * (draft.homes + 1)
        held = np.isin(knots + draft.home_of_rows()[rows], knots + self.folders[rows] + 1)
        beside = np.full(len(pulled), UNPLACED - 1)
        beside[self.corpus.bundles[rows[held]]] = draft.group[rows[held]]
        pulled[rows[held]] = True
        pulled |= (beside[self.corpus.bundles] == draft.group) & ~self._constrained
        return pulled & (self.corpus.folder < 0)

    def _obey(self, draft: Draft) -> None:
        answers = self._answers
        broken = np.flatnonzero(~obeyed(np.array(draft.parent), draft.group, answers))
        if not len(broken):
            return
        knot = self._knots[[answer.rows[0] for answer in answers]]
        obedience = AnswerEnforcer(draft, self.corpus, self._ties, self.corpus.bundles)
        obedience.obey([answers[i] for i in np.flatnonzero(np.isin(knot, knot[broken]))])
        loose = np.flatnonzero(~self._constrained)
        mates = loose[
            np.isin(self.corpus.bundles[loose], self.corpus.bundles[list(obedience.left)])
        ]
        mates = mates[self.corpus.folder[mates] < 0]
        moved = {self.corpus.bundles[row]: row for row in obedience.left}
        draft.group[mates] = draft.group[[moved[bundle] for bundle in self.corpus.bundles[mates]]]
        if len(obedience.left) <= MOST_FOLLOWED:
            alone = ~self._constrained & (
                np.bincount(self.corpus.bundles)[self.corpus.bundles] == 1
            )
            for row, origin in obedience.left.items():
                _draw_along(draft, row, origin, alone)


def _leaders(linked: Linkage, answers: list[Answer], count: int) -> Ints:
    leaders, rows = np.full(count, -1), named_rows(answers)
    leaders[rows] = [linked.leader(row) for row in rows]
    return leaders


def _draw_along(draft: Draft, row: int, origin: int, movable: Mask) -> None:
    """Send after `row` those it left behind in `origin` whose nearest neighbour it was."""
    behind = np.flatnonzero(draft.group == origin)
    if draft.home[origin] != draft.home[draft.group[row]] or len(behind) < 2:
        return
    points = draft.weighted_space.points(np.append(behind, row))
    likeness = points[:-1] @ points.T
    np.fill_diagonal(likeness, -np.inf)
    draft.group[behind[(likeness.argmax(axis=1) == len(behind)) & movable[behind]]] = draft.group[
        row
    ]


def _outdone(present: Draft, fresh: Draft) -> Mask:
    """Mark the homes whose sound groups should be made anew. The last entry is for no home."""
    divided = np.array([[bool(c) for c in d.children[: d.homes]] for d in (present, fresh)])
    size = np.maximum(present.sizes()[: present.homes], 1)
    shrunk = ~divided[1] & (size <= SMALL_FOLDER)
    tighter = _cohesion(fresh) > (CLEAR_GAIN + LUCK / np.sqrt(size)) * _cohesion(present) + 1
    return np.append(divided[0] & (shrunk | tighter), False)


def _cohesion(draft: Draft) -> Floats:
    """Return, for each home, the scatter that its top groups and its leaves explain.

    More groups always explain more, so each level's is taken per bit that it takes to name one.
    """
    rows, nodes = np.arange(len(draft.group)), np.array(draft.nodes()[draft.homes :], np.int64)
    sums = draft.weighted_space.sums(rows, draft.group, len(draft.parent))
    for node in nodes[::-1].tolist():
        sums[draft.parent[node]] += sums[node]
    size, home = np.maximum(draft.sizes(), 1), np.take(draft.home, nodes)
    mean = sums / size[:, None]
    explained = size[nodes] * np.square(mean[nodes] - mean[home]).sum(axis=1)
    cohesion = np.zeros(draft.homes)
    for level in (np.take(draft.parent, nodes) < draft.homes, draft.held()[nodes] > 0):
        bits = np.log2(np.maximum(np.bincount(home[level], minlength=draft.homes), 2))
        cohesion += np.bincount(home[level], explained[level], draft.homes) / bits
    return cohesion
