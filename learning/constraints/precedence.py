"""Which answers a tree can obey: folders come first, then newer answers, then older ones.

The test is the BUILD algorithm of Aho, Sagiv, Szymanski and Ullman (1981), which works down from
the root. While all the rows of an answer share a group, its linked pair must go to one child. The
answers contradict each other if that links two folders, or leaves nothing to divide.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from ..corpus import Answer, Corpus, Mask
from ..hierarchy import linked_before, rooted
from .linked_rows import Linkage, entanglements, named_rows
from .triples import tabulated

# Up to this many entangled answers, contradictions are settled one at a time, which overrules as
# few as possible. Beyond, all are settled in each pass, so an answer may yield to a newer one that
# is itself overruled.
EXACT_ANSWERS = 100
OWN = -1  # the branch of a row that is filed in the folder at hand itself

# An answer binds inside a folder once its rows are all held there, which may be the doing of an
# older answer. Entries are (that answer's rank, its own), and the former is to blame for a clash.
Entries: TypeAlias = list[tuple[int, int]]


def hopeless(corpus: Corpus, answers: Sequence[Answer]) -> Mask:
    """Mark, all at once, the answers about filed rows that the folders alone contradict."""
    kind, rows = tabulated(answers)
    nodes = corpus.folder[rows] + 1
    parted = nodes.all(axis=1) & (nodes[:, 0] != nodes[:, 1]) & (kind != "apart")
    return np.asarray(parted & ~linked_before(rooted(corpus.parents), nodes))


class Precedence:
    """Judges answers against one folder tree. Answers are given newest first."""

    def __init__(self, corpus: Corpus) -> None:
        self._folder = corpus.folder
        parents = corpus.parents.tolist()

        @cache
        def path(folder: int) -> tuple[int, ...]:
            return (*path(parents[folder]), folder) if folder >= 0 else ()

        self.path = path

    def overruled(self, answers: Sequence[Answer], doubtful: Sequence[int]) -> set[int]:
        """Return the positions of the answers that must yield.

        `doubtful` are the positions of those that the present tree breaks. Only answers that are
        entangled with one of them are looked at, for the tree proves that the others agree.
        """
        if not doubtful:
            return set()
        linked = entanglements(answers)
        knots: dict[int, list[int]] = {linked.leader(answers[i].rows[0]): [] for i in doubtful}
        for rank, answer in enumerate(answers):
            if (knot := knots.get(linked.leader(answer.rows[0]))) is not None:
                knot.append(rank)
        lost: set[int] = set()
        for knot in knots.values():
            while found := self.conflicts(answers, [rank for rank in knot if rank not in lost]):
                lost |= {min(found)} if len(knot) <= EXACT_ANSWERS else found
        return lost

    def conflicts(self, answers: Sequence[Answer], ranks: list[int], depth: int = 0) -> set[int]:
        """Return those of `ranks` that contradict newer ones, inside a folder at `depth`."""
        found: set[int] = set()
        folders = [([(rank, rank) for rank in ranks], depth)]
        groups: list[list[int]] = []
        while folders:
            entries, depth = folders.pop()
            below, beside = self._share_out(answers, sorted(entries), depth, found)
            folders += [(inner, depth + 1) for inner in below]
            groups += beside
        while groups:
            groups += _divide(answers, sorted(groups.pop()), found)
        return found

    def _branch(self, row: int, depth: int) -> int | None:
        folder = int(self._folder[row])
        return (*self.path(folder), OWN)[depth] if folder >= 0 else None

    def _share_out(
        self, answers: Sequence[Answer], entries: Entries, depth: int, found: set[int]
    ) -> tuple[list[Entries], list[list[int]]]:
        """Split a folder's answers into those inside each subfolder and inside each other group."""
        rows = named_rows(answers[rank] for _, rank in entries)
        branch = {row: self._branch(row, depth) for row in rows}
        held_since = dict.fromkeys(rows, -1)
        linked, kept = Linkage(), []
        for blame, rank in entries:
            first, second = answers[rank].rows[:2]
            if answers[rank].kind != "apart":
                if branch[first] is not None:
                    first, second = second, first
                if branch[first] is not None and branch[first] != branch[second]:
                    found.add(blame)
                    continue
                if branch[first] != branch[second]:
                    for row in linked.members(first):
                        branch[row], held_since[row] = branch[second], blame
                linked.join(first, second)
            kept.append((blame, rank))
        return _sort_out(answers, kept, branch, held_since, linked)


def _sort_out(
    answers: Sequence[Answer],
    entries: Entries,
    branch: dict[int, int | None],
    held_since: dict[int, int],
    linked: Linkage,
) -> tuple[list[Entries], list[list[int]]]:
    below: dict[int | None, Entries] = defaultdict(list)
    beside: dict[int, list[int]] = defaultdict(list)
    for blame, rank in entries:
        named = answers[rank].rows
        lead = branch[named[0]]
        if lead not in (None, OWN):
            if all(branch[row] == lead for row in named):
                below[lead].append((max(blame, *(held_since[row] for row in named)), rank))
        elif len({linked.leader(row) for row in named}) == 1:
            beside[linked.leader(named[0])].append(rank)
    return list(below.values()), list(beside.values())


def _divide(answers: Sequence[Answer], ranks: list[int], found: set[int]) -> list[list[int]]:
    """Divide one group's rows as finely as its answers allow; return the answers in each part."""
    parts = len(named_rows(answers[rank] for rank in ranks))
    linked, kept, must_divide = Linkage(), [], False
    for rank in ranks:
        kind, (first, second) = answers[rank].kind, answers[rank].rows[:2]
        joins = kind != "apart" and linked.leader(first) != linked.leader(second)
        if parts - joins == 1 and (must_divide or kind != "together"):
            found.add(rank)
            continue
        if joins:
            linked.join(first, second)
            parts -= 1
        must_divide |= kind != "together"
        kept.append(rank)
    inside: dict[int, list[int]] = defaultdict(list)
    for rank in kept if must_divide else ():
        leaders = {linked.leader(row) for row in answers[rank].rows}
        if len(leaders) == 1:
            inside[leaders.pop()].append(rank)
    return list(inside.values())
