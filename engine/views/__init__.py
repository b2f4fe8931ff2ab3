"""Keeping every view current: quick updates after each change, and relearning."""

from .relearning_schedule import Relearner, apply_sources, stale_views
from .tempo_ranges import apply_bpm_range
from .update import any_view_is_behind, update_views

__all__ = [
    "Relearner",
    "any_view_is_behind",
    "apply_bpm_range",
    "apply_sources",
    "stale_views",
    "update_views",
]
