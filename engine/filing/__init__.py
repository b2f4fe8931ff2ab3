"""Moving tracks into folders and undoing that: planning, carrying out and storing the results."""

from .apply_results import record_filing
from .execution import carry_out
from .filing_plan import FilingRequest, plan_filing
from .folder_pattern import pattern_problem
from .undo_plan import plan_undo

__all__ = [
    "FilingRequest",
    "carry_out",
    "pattern_problem",
    "plan_filing",
    "plan_undo",
    "record_filing",
]
