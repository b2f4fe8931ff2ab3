"""Having workers read the tags and analyse the sound of new files, and storing the results."""

from .analyser import Analyser
from .jobs import READ_FAULT

__all__ = ["READ_FAULT", "Analyser"]
