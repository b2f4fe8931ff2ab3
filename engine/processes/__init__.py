"""Running functions in child processes, at low priority."""

from .background_job import BackgroundJob
from .child_process import ChildDiedError, ChildError, ChildProcess, die_with_parent, start_module

__all__ = [
    "BackgroundJob",
    "ChildDiedError",
    "ChildError",
    "ChildProcess",
    "die_with_parent",
    "start_module",
]
