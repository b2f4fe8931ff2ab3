"""Tracks and groups as other programs are told about them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

# What ends a line for some reader, or has no place in UTF-8 or XML.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Entry:
    """One track. `path` is absolute, `duration` is in seconds and `key` reads "F# minor"."""

    path: Path
    title: str = ""
    artist: str = ""
    album: str = ""
    duration: float | None = None
    bpm: float | None = None
    key: str | None = None


@dataclass(frozen=True, slots=True)
class Crate:
    """A named set of tracks. `entries` are those directly in it, and not in its children."""

    name: str
    entries: tuple[Entry, ...] = ()
    children: tuple["Crate", ...] = ()


def one_line(text: str) -> str:
    """Return a name in composed form, with single spaces and without control characters."""
    return unicodedata.normalize("NFC", " ".join(UNPRINTABLE.sub(" ", text).split()))
