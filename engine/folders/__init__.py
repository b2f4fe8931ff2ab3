"""Keeping each folder's role current, and turning moves between folders into lessons."""

from .folder_tree import FOLDER_RULES_VERSION, FolderTree
from .move_lessons import Move, learn_from_filing, learn_from_manual_moves
from .renames import follow_renames
from .roles import is_top_level

__all__ = [
    "FOLDER_RULES_VERSION",
    "FolderTree",
    "Move",
    "follow_renames",
    "is_top_level",
    "learn_from_filing",
    "learn_from_manual_moves",
]
