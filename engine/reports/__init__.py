"""Read-only reports on a learned view: constraints, accuracy, flat groups and questions to ask."""

from .constraint_audit import Audit, audit
from .evaluation import Evaluation, evaluate
from .flat_grouping import FlatGroup, flat_groups
from .group_parts import divide_tracks
from .questions import best_questions

__all__ = [
    "Audit",
    "Evaluation",
    "FlatGroup",
    "audit",
    "best_questions",
    "divide_tracks",
    "evaluate",
    "flat_groups",
]
