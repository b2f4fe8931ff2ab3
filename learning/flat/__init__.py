"""Dividing a library into a given number of flat groups, under pairwise constraints."""

from .grouping import GroupingError, flat_grouping

__all__ = ["GroupingError", "flat_grouping"]
