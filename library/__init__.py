"""The API that every front end calls.

`open_library` returns a `Library`, which is the first argument of the functions in the subpackages.
Heavy dependencies such as NumPy are imported only by the calls that need them.
"""

from ..storage.errors import TunetreeError
from ..storage.queries.tracks import Mood, Track
from .errors import EXPECTED, explain
from .library import Library
from .registry import open_library

__all__ = ["EXPECTED", "Library", "Mood", "Track", "TunetreeError", "explain", "open_library"]
