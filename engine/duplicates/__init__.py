"""Finding the files that hold one recording: stored features nominate, and decoding decides."""

from .candidates import nominate_pairs
from .verification import compare_pairs

__all__ = ["compare_pairs", "nominate_pairs"]
