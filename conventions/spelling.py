"""Normalising names so that they can be compared, searched, sorted and displayed."""

import hashlib
import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGITS = re.compile(r"\d+")
_SURROGATES = re.compile("[\ud800-\udfff]")
# Unicode does not decompose these letters and quotes, but people type their ASCII forms.
_PLAIN = str.maketrans({
    "ø": "o", "đ": "d", "ł": "l", "æ": "ae", "œ": "oe", "þ": "th", "’": "'",
    "\N{LATIN SMALL LETTER DOTLESS I}": "i",
})  # fmt: skip


def valid_unicode(text: str) -> str:
    """Return a file name as valid Unicode, with U+FFFD for each undecodable byte."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def capitalised(text: str) -> str:
    """Return a text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def fold(text: str) -> str:
    """Return text in lower case, without accents and with single spaces, for comparisons."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", valid_unicode(text)).casefold()
        text = _ACCENTS.sub("", text).translate(_PLAIN)
    return " ".join(text.lower().split())


def natural_sort_key(text: str) -> str:
    """Return a key by which `2` sorts before `10`."""
    return _DIGITS.sub(lambda number: number[0].zfill(4), text)


def name_key(name: str) -> str:
    """Return the key by which artists' names are compared and sorted.

    `The Beatles` and `Beatles, The` both give `beatles`.
    """
    return fold(name).removeprefix("the ").removesuffix(", the")


def song_key(artist: str, title: str) -> str:
    """Return a key that is equal for tracks with the same artist and title, however spelled."""
    return f"{name_key(artist)}\t{fold(title)}"


def key_id(key: str) -> int:
    """Hash a text key to a non-negative integer for use in arrays. It is the same in every run."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=7).digest())
