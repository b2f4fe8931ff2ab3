"""Inferring what each folder is for. Everything here is pure."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ..storage.folders import Folder, Role
from ..storage.spelling import fold
from ..storage.tags import Tags

# The share of a folder's tagged tracks that must repeat its name; the rest are guests and strays.
MIRROR_SHARE = 0.6
# Among this many siblings, nine in ten of them catalog, the others are merely badly tagged.
MANY_SIBLINGS = 10
SIBLING_SHARE = 0.9
# Taggers cut long names short, but never to fewer letters than this.
SHORTEST_CUT = 20

_MONTH = (
    "(?:january|february|march|april|may|june|july|august|september|october|november|december"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
_YEAR = r"(?:19|20)\d\d"
_FORMAT = (
    "(?:mp3|flac|aac|alac|m4a|ogg|vorbis|opus|wav|aiff?|ape|wv|wma|dsd|dsf|hi[ ]?res|lossless"
    "|lossy)s?"
)
_INBOX = re.compile(
    r"(?:\d+ ?)?(?:my |music )?(?:in ?box|unsorted|downloads?|downloaded|incoming|new|to ?sort"
    r"|to be sorted)(?: ?(?:music|tracks|songs|stuff|files|downloads))?(?: \d+)?"
)
# Names that say how files are stored. A taste folder may lie below one.
_STORAGE = re.compile(
    rf"""[^\W\d]|\d|0[ ]9|[a-z][ ][a-z]|
    |{_FORMAT}(?:[ ](?:\d+|v\d|bit|\d+bit|kbps|\d+k))*
    |(?:(?:downloads?|beatport|bandcamp|promos?|batch)[ ])?
     (?:{_YEAR}(?:[ ]?[01]\d(?:[ ]?[0-3]\d)?|[ ]\d(?:[ ]\d\d?)?|[ ](?:w|week[ ]?|q)\d\d?)?
       |\d\d?[ ]\d\d?[ ](?:{_YEAR}|\d\d)|[01]\d[ ]{_YEAR}
       |(?:\d\d?[ ])?{_MONTH}[ ](?:\d\d?[ ])?{_YEAR}
       |{_YEAR}[ ](?:\d\d[ ])?{_MONTH}(?:[ ]\d\d?)?)""",
    re.VERBOSE,
)
DISC = re.compile(r"(?:cd|dis[ck]|side|dvd|digital media|vinyl) ?(?:\d+|[a-h]\b|one|two)(?: .*)?")
# Names that taggers give to what has no artist or album folder of its own.
_COLLECTIONS = re.compile(
    "compilations?|various(?: artists?)?|va|non album(?: tracks)?|(?:unknown|no) (?:artist|album)"
)
_BRACKETS = re.compile(r"[(\[{].*?[)\]}]")
_NOT_A_LETTER = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """Return a name's letters and digits, folded, with one space between its words."""
    return _NOT_A_LETTER.sub(" ", fold(name)).strip()


@lru_cache(maxsize=4096)
def _core(name: str) -> tuple[str, ...]:
    """Return the words that every spelling of a name keeps."""
    kept = tuple(
        word for word in words(name.replace("'", "")).split() if word not in ("the", "and")
    )
    return kept or (fold(name),)


def _repeats(folder: str, tag: str) -> bool:
    own, whole = _core(folder), _core(tag)
    bare = _core(_BRACKETS.sub("", tag).strip() or tag)
    letters = "".join(own)
    return (
        f" {' '.join(bare)} " in f" {' '.join(own)} "
        or letters in ("".join(whole), "".join(bare))
        or sorted(own) == sorted(whole)  # Davis, Miles
        or (len(folder) >= SHORTEST_CUT and words(tag).startswith(words(folder)))
    )


def mirrors(name: str, tracks: Sequence[Tags]) -> bool:
    """Say whether a folder's name repeats the artist or the album of the tracks below it."""
    named = [
        names
        for t in tracks
        if (
            names := tuple(
                filter(None, (t.album_artist, t.album, *map(_without_guests, t.artists)))
            )
        )
    ]
    verdicts = {names: any(_repeats(name, tag) for tag in names) for names in set(named)}
    return bool(named) and sum(map(verdicts.__getitem__, named)) >= MIRROR_SHARE * len(named)


def _without_guests(artist: str) -> str:
    return re.split(r"(?i)\s\(?(?:feat|ft|featuring)\b", artist)[0]


@lru_cache(maxsize=32768)
def _by_name(name: str) -> str | None:
    plain = words(name)
    if _INBOX.fullmatch(plain):
        return "inbox"
    if DISC.fullmatch(plain) or _COLLECTIONS.fullmatch(plain):
        return "release"
    # One character is a whole word in Chinese and Japanese.
    if _STORAGE.fullmatch(plain) and (plain.isascii() or ord(plain[0]) < 0x2E80):
        return "storage" if plain or name == "#" else None
    return None


def infer(parent: Folder, siblings: Sequence[Folder]) -> list[Folder]:
    """Return the folders directly in another, each with its role and its taste folder."""
    kinds = [_by_name(folder.path.rpartition("/")[2]) for folder in siblings]
    pairs = list(zip(siblings, kinds, strict=True))
    catalog = sum(folder.mirrors or kind in ("release", "storage") for folder, kind in pairs)
    others = len(siblings) - 1
    crowded = others >= MANY_SIBLINGS - 1 and catalog >= SIBLING_SHARE * others
    inferred = []
    for folder, kind in pairs:
        role: Role = "taste"
        release = False
        if folder.chosen_role:
            role = folder.chosen_role
        elif folder.path.startswith("/") or (not parent.path and kind == "inbox"):
            role = "inbox"
        elif parent.path and parent.role in ("inbox", "ignore"):
            role = parent.role
        elif kind == "storage" and not parent.release:
            role = "catalog"
        elif folder.mirrors or kind == "release" or parent.release or crowded:
            role, release = "catalog", True
        taste = folder.id if role == "taste" else parent.taste_id if role == "catalog" else None
        same = (role, release, taste) == (folder.role, folder.release, folder.taste_id)
        inferred.append(
            folder if same else replace(folder, role=role, release=release, taste_id=taste)
        )
    return inferred
