"""The API that every front end calls: a `Library`, and a module for each use of one.

Nothing here imports more than the standard library until a call needs it.
"""

from ..storage.errors import TunetreeError
from ..storage.queries.tracks import Mood, Track
from .errors import EXPECTED, explain
from .library import Library
from .registry import open_library

__all__ = ["EXPECTED", "Library", "Mood", "Track", "TunetreeError", "explain", "open_library"]
