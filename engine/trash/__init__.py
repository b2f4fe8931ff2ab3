"""Sending spare copies to the desktop's trash, and bringing them back."""

from .execution import move_files, record_results
from .refusals import why_not_trash

__all__ = ["move_files", "record_results", "why_not_trash"]
