"""Changing how a library is organised: lessons, roles, views, filing and undoing.

The modules are not imported here, so that a command loads only those that it uses.
"""

__all__ = [
    "effect_wording",
    "filing",
    "filing_arguments",
    "folder_overview",
    "folders",
    "lessons",
    "manual_moves",
    "outcomes",
    "reshaping",
    "teaching",
    "trashing",
    "undoing",
    "views",
]
