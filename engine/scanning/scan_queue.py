"""The paths that the next scan is to look at."""

import os
from collections import Counter
from dataclasses import dataclass, field

from ...conventions.spelling import fold
from ..paths import ancestors


@dataclass
class ScanQueue:
    """The hints, which are paths that may have changed, and whether a full scan is due.

    The empty path stands for the root.
    """

    hints: set[str] = field(default_factory=set)
    everything: bool = False

    def __bool__(self) -> bool:
        return self.everything or bool(self.hints)

    def take(self) -> set[str] | None:
        """Empty the queue, and return the paths to walk, or None for the whole library."""
        # A disk that ignores letter case still finds a file under the name that it had before its
        # case was changed. Only its folder's listing shows that the old name is gone.
        spellings = Counter(map(fold, self.hints))
        hints = {os.path.dirname(h) if spellings[fold(h)] > 1 else h for h in self.hints}
        everything = self.everything or "" in hints
        self.hints, self.everything = set(), False
        # A hint that lies below another hint is covered by that one.
        return None if everything else {h for h in hints if hints.isdisjoint(ancestors(h)[:-1])}
