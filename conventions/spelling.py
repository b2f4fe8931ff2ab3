"""The spellings under which names are compared, searched and shown."""

import hashlib
import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGITS = re.compile(r"\d+")
_SURROGATES = re.compile("[\ud800-\udfff]")
# Letters and quotes that Unicode does not decompose, but that people type plainly.
_PLAIN = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"})


def valid_unicode(text: str) -> str:
    """Return a file name as valid Unicode, with U+FFFD for each undecodable byte."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def fold(text: str) -> str:
    """Return text without case, accents or stray spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", valid_unicode(text)).casefold()
        text = _ACCENTS.sub("", text).translate(_PLAIN)
    return " ".join(text.lower().split())


def natural_sort_key(text: str) -> str:
    """Return a key by which `2` sorts before `10`."""
    return _DIGITS.sub(lambda number: number[0].zfill(4), text)


def name_key(name: str) -> str:
    """Return what identifies and sorts an artist: `The Beatles` and `Beatles, The` are one."""
    return fold(name).removeprefix("the ").removesuffix(", the")


def song_key(artist: str, title: str) -> str:
    return f"{name_key(artist)}\t{fold(title)}"


def key_id(key: str) -> int:
    """Return a lasting non-negative number for a key, for use in arrays."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=7).digest())
