"""Matching paths whose accents are composed with paths whose accents are not.

macOS writes "é" as "e" and a combining accent, while keyboards give one character. The two look
alike, and one path may have a folder of one kind and a file of the other.
"""

import os
import unicodedata
from functools import lru_cache


def compose_accents(text: str) -> str:
    """Return text in Unicode's composed form (NFC), in which "é" is one character."""
    return unicodedata.normalize("NFC", text)


def as_on_disk(path: str) -> str:
    """Return `path` with the accents in each name composed or not, as they are on the disk.

    A name that does not exist stays as it is.
    """
    if path.isascii():
        return path
    spelled = "/" if os.path.isabs(path) else ""
    for name in path.split("/"):
        spelled = os.path.join(
            spelled, name if name.isascii() else _listed_spelling(spelled or ".", name)
        )
    return spelled


def _listed_spelling(folder: str, name: str) -> str:
    """Return the spelling under which `folder` lists `name`, or `name` if it is not there."""
    try:
        names = _accented_names(os.path.abspath(folder), os.stat(folder).st_ctime_ns)
    except (OSError, ValueError):
        return name
    spellings = names.get(compose_accents(name), [name])
    return name if name in spellings else spellings[0]


@lru_cache(maxsize=256)
def _accented_names(folder: str, _changed_at: int) -> dict[str, list[str]]:
    """Return a folder's non-ASCII names, grouped by their composed form.

    The result is cached because a playlist names the same folders many times. `_changed_at` is only
    part of the cache key, so that a changed folder is listed again.
    """
    names: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder)):
        if not name.isascii():
            names.setdefault(compose_accents(name), []).append(name)
    return names
