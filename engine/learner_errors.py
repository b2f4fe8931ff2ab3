"""Reporting a failure of the learner, which is shown as a warning and stops no other work."""

import sqlite3

from ..storage.errors import TunetreeError, explain


class LearnerError(TunetreeError):
    """A view could not be relearned."""


def failure_message(error: Exception) -> str:
    """Return one line for the user with the cause of any exception and its remedy.

    An unexpected exception, which is probably a bug, is shown with the name of its type.
    """
    if isinstance(error, TunetreeError | OSError | sqlite3.OperationalError):
        return explain(error)
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"{cause}; run `tunetree scan` to try again, and report it if it recurs"
