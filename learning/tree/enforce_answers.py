"""Making a draft obey answers that agree with each other, by moving as few rows as it can.

This is the hierarchy paper's divisive rule applied to an existing tree. From the root down, rows
that answers link go to one child, the one where most of them already are, and a leaf that still
holds rows that must part is divided.
"""

from collections import Counter, defaultdict

import numpy as np

from ..constraints import Precedence, attractions, named_rows
from ..corpus import Answer, Corpus, Ints
from .draft import Draft
from .group_sizes import atoms


class AnswerEnforcer:
    """Edits `draft`; `ties` and `bundles` are as for the `Divider`."""

    def __init__(self, draft: Draft, corpus: Corpus, ties: Ints, bundles: Ints) -> None:
        self.draft, self.ties, self.bundles = draft, ties, bundles
        self.filed = corpus.folder >= 0
        self.precedence = Precedence(corpus)
        self.left: dict[int, int] = {}  # the rows that were moved, and the group each came from

    def obey(self, answers: list[Answer]) -> None:
        """Make all of `answers` hold. They come newest first."""
        pending = [(0, answers)]
        while pending:
            node, inside = pending.pop()
            draft = self.draft
            if not draft.children[node] and (node >= draft.homes or not draft.subfolders[node]):
                if all(answer.kind == "together" for answer in inside):
                    continue
                self._divide_leaf(node, inside)
            pending += self._share_out(node, inside).items()

    def _branch(self, node: int, row: int) -> int:
        """Return the child of `node` that `row` lies under, or `node` if it holds the row."""
        branch = int(self.draft.group[row])
        while branch != node and self.draft.parent[branch] != node:
            branch = self.draft.parent[branch]
        return branch

    def _share_out(self, node: int, answers: list[Answer]) -> dict[int, list[Answer]]:
        """Give each linked set one branch of `node`; return the answers inside each child."""
        linked = attractions(answers)
        # On a tie the first row of the newest answer goes to the second.
        rows = list(dict.fromkeys(row for a in answers for row in (a.rows[1], *a.rows)))
        branch = {row: self._branch(node, row) for row in rows}
        sets: dict[int, list[int]] = defaultdict(list)
        for row in rows:
            sets[linked.leader(row)].append(row)
        for linked_rows in sets.values():
            if len({branch[row] for row in linked_rows}) > 1:
                self._unite(linked_rows, branch)
        if node < self.draft.homes:
            free = [rows for rows in sets.values() if not self.filed[rows].any()]
            self._hold_back(node, answers, {row: rows for rows in free for row in rows}, branch)
        if any(a.kind != "together" and branch[a.rows[0]] == node for a in answers):
            leaf = self.draft.wrap(node)
            branch = {row: leaf if at == node else at for row, at in branch.items()}
        return {child: inner for child, inner in _inside(answers, branch).items() if child != node}

    def _unite(self, rows: list[int], branch: dict[int, int]) -> None:
        voters = [row for row in rows if self.filed[row]] or rows
        chosen = Counter(branch[row] for row in voters).most_common(1)[0][0]
        hosts = np.array([row for row in rows if branch[row] == chosen])
        guests = np.array([row for row in rows if branch[row] != chosen])
        likeness = (
            self.draft.weighted_space.points(guests) @ self.draft.weighted_space.points(hosts).T
        )
        for guest, host in zip(guests.tolist(), hosts[likeness.argmax(axis=1)], strict=True):
            self.left.setdefault(guest, int(self.draft.group[guest]))
            self.draft.group[guest], branch[guest] = self.draft.group[host], chosen

    def _hold_back(
        self, home: int, answers: list[Answer], free: dict[int, list[int]], branch: dict[int, int]
    ) -> None:
        """Keep unfiled rows out of a subfolder in which they could not be the odd one out."""
        depth = len(self.precedence.path(home - 1)) + 1
        for child, inside in _inside(answers, branch).items():
            while child != home and child < self.draft.homes:
                odd = [
                    rank
                    for rank, answer in enumerate(inside)
                    if answer.kind == "closer" and answer.rows[2] in free
                    if answer.rows[0] not in free
                ]
                everything = list(range(len(inside)))
                if not odd or not (lost := self.precedence.conflicts(inside, everything, depth)):
                    break
                for rank in sorted(lost.intersection(odd)) or odd:
                    rows = np.array(free[inside[rank].rows[2]])
                    self.draft.settle(rows, np.full(len(rows), home), np.zeros_like(self.bundles))
                    branch.update((row, self._branch(home, row)) for row in rows.tolist())
                inside = _inside(inside, branch).get(child, [])

    def _divide_leaf(self, leaf: int, answers: list[Answer]) -> None:
        """Part the rows of the newest answer that can be parted; the rest go to the nearer."""
        linked = attractions(answers)
        rows = np.flatnonzero(self.draft.group == leaf)
        ties, named = self.ties[rows], named_rows(answers)
        ties[np.searchsorted(rows, named)] = [len(self.ties) + linked.leader(r) for r in named]
        atom = atoms(ties, self.bundles[rows])
        poles = next(
            atom[np.searchsorted(rows, [answer.rows[0], answer.rows[-1]])]
            for answer in answers
            if linked.leader(answer.rows[0]) != linked.leader(answer.rows[-1])
        )
        points = self.draft.weighted_space.sums(
            rows, atom, atom.max() + 1, 1 / np.bincount(atom)[atom]
        )
        side = np.linalg.norm(points[:, None] - points[poles], axis=2).argmin(axis=1)
        side[poles] = 0, 1
        halves = np.array([self.draft.add(leaf), self.draft.add(leaf)])
        self.draft.group[rows] = halves[side[atom]]
        self.draft.divided.append(leaf)


def _inside(answers: list[Answer], branch: dict[int, int]) -> dict[int, list[Answer]]:
    inside: dict[int, list[Answer]] = defaultdict(list)
    for answer in answers:
        branches = {branch[row] for row in answer.rows}
        if len(branches) == 1:
            inside[branches.pop()].append(answer)
    return inside
