"""Reading the tags and analysing the sound of new files in workers, and storing the results."""

from .analyser import Analyser
from .jobs import READ_ERROR_PREFIX
from .tag_rereading import rereading_has_ended, start_rereading_if_due

__all__ = ["READ_ERROR_PREFIX", "Analyser", "rereading_has_ended", "start_rereading_if_due"]
