"""Keeping every view current: quick updates after each change, and relearning."""

from .relearning_schedule import Relearner, views_to_relearn
from .update import update_views

__all__ = ["Relearner", "update_views", "views_to_relearn"]
