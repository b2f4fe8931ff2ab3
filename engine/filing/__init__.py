"""Filing tracks and undoing that: the plan, its execution on disk, and the record of it."""

from .execution import carry_out
from .filing_plan import FilingRequest, plan_filing
from .folder_pattern import pattern_problem
from .recording_results import record_filing
from .undo_plan import plan_undo

__all__ = [
    "FilingRequest",
    "carry_out",
    "pattern_problem",
    "plan_filing",
    "plan_undo",
    "record_filing",
]
