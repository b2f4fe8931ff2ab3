"""Checking how many of the constraints from folders and lessons a view's tree satisfies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...learning.constraints import audit_triples
from ...storage.database import Database
from ...storage.derived.views import View
from ..model import ViewData

# At most this many constraints are checked, which gives the satisfied share to about a point.
MAX_CHECKED = 5000


class CheckedConstraint(NamedTuple):
    """The constraint that `track` is closer to `closer` than to `further`, and whether it holds."""

    track: int
    closer: int
    further: int
    satisfied: bool


@dataclass(frozen=True)
class Audit:
    """The number of constraints, the share of them that the tree satisfies, and some examples."""

    count: int
    satisfied: float
    sample: list[CheckedConstraint]


def audit(db: Database, view: View, about: Sequence[int] | None, sample_size: int) -> Audit:
    """Check the constraints that involve the tracks in `about`, or all if that is None."""
    with db.reading():
        view_data = ViewData(db, view)
    corpus = view_data.corpus(np.empty((len(view_data.ids), 0), np.float32), ())
    rows = None if about is None else view_data.rows(about)
    result = audit_triples(corpus, view_data.tree(), rows, samples=MAX_CHECKED, seed=0)
    triples = view_data.ids[result.triples[:sample_size]].tolist()
    sample = [
        CheckedConstraint(track, closer, further, satisfied)
        for (track, closer, further), satisfied in zip(triples, result.held.tolist(), strict=False)
    ]
    return Audit(result.count, result.satisfied, sample)
