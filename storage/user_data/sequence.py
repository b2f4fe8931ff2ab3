"""The order in which lessons and filings happened, which survives a clock that is set back."""

from ..database import Database

# The least distance between two acts. A float near today's Unix time resolves far smaller steps.
STEP_S = 0.001


def following(db: Database, now: float) -> float:
    """Return the place of a new act: the time, or just after the last act if that is later."""
    last: float = db.value(
        """SELECT max(coalesce((SELECT max(sequence) FROM lessons), 0),
                      coalesce((SELECT max(sequence) FROM filings), 0))"""
    )
    return max(now, last + STEP_S)
