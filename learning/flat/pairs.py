"""Answers as the pairs that a flat grouping understands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..constraints import Linkage
from ..corpus import Answer, Ints, Mask


@dataclass(frozen=True, eq=False)
class Pairs:
    """m pairs of rows that belong in one group or in two. Only `firm` ones are beyond doubt."""

    rows: Ints  # (m, 2)
    together: Mask  # (m,)
    firm: Mask  # (m,)

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> Self:
        """Return the pairs of `answers`, without those that newer ones contradict or repeat.

        `closer A B C` says nothing certain about flat groups, but hints that A is with B and
        neither with C.
        """
        linked, foes = Linkage(), defaultdict[int, set[int]](set)
        found: dict[tuple[int, int], tuple[bool, bool]] = {}
        hints: dict[tuple[int, int], tuple[bool, bool]] = {}
        for answer in reversed(answers):
            a, b = sorted(answer.rows[:2])
            first, second = linked.leader(a), linked.leader(b)
            if answer.kind == "closer" or not answer.binding:
                hints.setdefault((a, b), (answer.kind != "apart", False))
                for near in (a, b) if answer.kind == "closer" else ():
                    far = answer.rows[2]
                    hints.setdefault((min(near, far), max(near, far)), (False, False))
            elif answer.kind == "apart" and first != second:
                foes[first].add(b)
                foes[second].add(a)
                found[a, b] = False, True
            elif answer.kind == "together" and second not in map(linked.leader, foes[first]):
                linked.join(a, b)
                foes[linked.leader(a)] = foes.pop(first) | foes.pop(second, set())
                found[a, b] = True, True
        table = [(*rows, *sort) for rows, sort in (hints | found).items() if rows[0] != rows[1]]
        columns = np.array(table, np.int64).reshape(-1, 4)
        return cls(columns[:, :2], columns[:, 2] > 0, columns[:, 3] > 0)

    def neighbourhoods(self, count: int) -> Ints:
        """Number `count` rows from 0, alike if firm `together` pairs link them."""
        linked = Linkage(self.rows[self.together & self.firm].tolist())
        return np.unique([linked.leader(row) for row in range(count)], return_inverse=True)[1]
