"""How front ends spell things for people."""

import re

from ..audio.keys import camelot
from ..engine.effects import counted, gist
from ..storage.spelling import fold

__all__ = ["camelot", "clock", "counted", "fold", "gist", "printable"]

# Controls, which a terminal would obey; undecodable bytes; and marks that reorder what follows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return a tag or a file name as one line that a terminal only shows."""
    return _UNSAFE.sub("\ufffd", text)


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
    )
