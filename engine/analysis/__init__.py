"""Reading the tags and analysing the sound of new files in workers, and storing the results."""

from .analyser import Analyser
from .jobs import READ_ERROR_PREFIX

__all__ = ["READ_ERROR_PREFIX", "Analyser"]
