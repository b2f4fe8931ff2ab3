"""Matching paths whose accents are composed with paths whose accents are not.

macOS writes "é" as "e" and a combining accent, while keyboards give one character. The two look
alike, and one path may have a folder of one kind and a file of the other.
"""

import os
import unicodedata
from functools import lru_cache


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def as_on_disk(path: str) -> str:
    """Return a path with each name spelled as its folder lists it. Other names stay as they are."""
    if path.isascii():
        return path
    found = "/" if os.path.isabs(path) else ""
    for name in path.split("/"):
        found = os.path.join(found, name if name.isascii() else _listed(found or ".", name))
    return found


def _listed(folder: str, name: str) -> str:
    try:
        names = _accented_names(os.path.abspath(folder), os.stat(folder).st_ctime_ns)
    except (OSError, ValueError):
        return name
    spellings = names.get(composed(name), [name])
    return name if name in spellings else spellings[0]


@lru_cache(maxsize=256)
def _accented_names(folder: str, _changed_at: int) -> dict[str, list[str]]:
    """List a folder once for each change to it, since a playlist names the same ones many times."""
    names: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder)):
        if not name.isascii():
            names.setdefault(composed(name), []).append(name)
    return names
