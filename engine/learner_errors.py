"""Describing a failure of the learner. It is reported, and all other work goes on."""

import sqlite3

from ..storage.errors import TunetreeError, explain


class LearnerError(TunetreeError):
    """A view could not be relearned."""


def failure_message(error: Exception) -> str:
    """Return the cause of any exception and its remedy, in one line."""
    if isinstance(error, TunetreeError | OSError | sqlite3.OperationalError):
        return explain(error)
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"{cause}; run `tunetree scan` to try again, and report it if it recurs"
