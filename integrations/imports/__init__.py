"""Reading the files that users import: plays, similar artists and lessons."""

from .lesson_files import read_lessons
from .play_history import read_plays
from .similar_artists import read_similar_artists

__all__ = ["read_lessons", "read_plays", "read_similar_artists"]
