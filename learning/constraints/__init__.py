"""Turning folders and answers into constraints, and deciding which of them win."""

from .linked_rows import Linkage, attractions, entanglements, named_rows
from .precedence import Precedence, hopeless
from .triples import (
    FolderTriples,
    answers_about,
    audit_triples,
    closer_triples,
    count_constraints,
    distinct_examples,
    obeyed,
)

__all__ = [
    "FolderTriples",
    "Linkage",
    "Precedence",
    "answers_about",
    "attractions",
    "audit_triples",
    "closer_triples",
    "count_constraints",
    "distinct_examples",
    "entanglements",
    "hopeless",
    "named_rows",
    "obeyed",
]
