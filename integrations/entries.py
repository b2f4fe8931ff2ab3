"""The forms in which tracks and groups are passed to the playlist and export writers."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

# This matches characters that end a line in some programs, or that are invalid in UTF-8 or XML.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Entry:
    """A track in a playlist or an export.

    `path` is absolute, `duration` is in seconds and `key` is spelled as in "F# minor".
    """

    path: Path
    title: str = ""
    artist: str = ""
    album: str = ""
    duration: float | None = None
    bpm: float | None = None
    key: str | None = None


@dataclass(frozen=True, slots=True)
class ImagePart:
    """Where a song of an image lies: the image's absolute path, and times in seconds.

    An `end` of None is the end of the file.
    """

    image: Path
    start: float
    end: float | None


@dataclass(frozen=True, slots=True)
class Crate:
    """A group to export, with its subgroups.

    `entries` holds only the tracks that are directly in it, and not those of its children.
    """

    name: str
    entries: tuple[Entry, ...] = ()
    children: tuple["Crate", ...] = ()


def one_line(text: str) -> str:
    """Return a name in composed form, with single spaces and without control characters."""
    return unicodedata.normalize("NFC", " ".join(UNPRINTABLE.sub(" ", text).split()))
