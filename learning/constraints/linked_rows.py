"""Sets of rows that answers link together."""

from collections.abc import Iterable, Sequence

from ..corpus import Answer


class Linkage:
    """Disjoint sets of integers. One that has never been joined is a set of its own."""

    def __init__(self, pairs: Iterable[Sequence[int]] = ()) -> None:
        self._leader: dict[int, int] = {}
        self._members: dict[int, list[int]] = {}
        for pair in pairs:
            self.join(pair[0], pair[1])

    def leader(self, item: int) -> int:
        """Return the member that stands for the set of `item`."""
        return self._leader.get(item, item)

    def members(self, item: int) -> list[int]:
        return self._members.get(self.leader(item), [item])

    def join(self, first: int, second: int) -> None:
        first, second = self.leader(first), self.leader(second)
        if first == second:
            return
        small, large = self._members.pop(first, [first]), self._members.pop(second, [second])
        if len(small) > len(large):
            small, large, second = large, small, first
        for item in small:
            self._leader[item] = second
        large += small
        self._members[second] = large


def attractions(answers: Iterable[Answer]) -> Linkage:
    """Link the rows that may not part while all the rows of their answer share a group."""
    return Linkage(answer.rows for answer in answers if answer.kind != "apart")


def entanglements(answers: Iterable[Answer]) -> Linkage:
    """Link the rows that one answer names. Answers in different sets never interfere."""
    return Linkage((answer.rows[0], row) for answer in answers for row in answer.rows[1:])


def named_rows(answers: Iterable[Answer]) -> list[int]:
    """Return each row that the answers name, once, in order of first mention."""
    return list(dict.fromkeys(row for answer in answers for row in answer.rows))
