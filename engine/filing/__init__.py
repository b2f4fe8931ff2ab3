"""Moving tracks into folders and undoing that: planning, carrying out and storing the results."""

from .apply_results import apply_filing_results
from .execution import carry_out_filing
from .file_identity import identity_of
from .filing_plan import FilingRequest, plan_filing
from .folder_pattern import filing_pattern_problem
from .images import separated_songs
from .safe_move import move_or_copy
from .undo_plan import plan_undo

__all__ = [
    "FilingRequest",
    "apply_filing_results",
    "carry_out_filing",
    "filing_pattern_problem",
    "identity_of",
    "move_or_copy",
    "plan_filing",
    "plan_undo",
    "separated_songs",
]
