"""Inferring what each folder is for. Everything here is pure."""

import re
from collections import Counter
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
_DASH = re.compile(r"[ _][-–—][ _]")
_EXTRA = re.compile(
    rf"\d+\w*|{_FORMAT}|(?:cd|dis[ck])\d*|ep|lp|single|albums?|discography|web|vinyl|ost|va|deluxe"
    "|edition|remaster(?:ed)?|reissue"
)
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


def _spells(part: str, tag: str) -> bool:
    """Say whether part of a folder's name is a tag, give or take a year, a format or an edition."""
    for spelling in {_core(tag), _core(_BRACKETS.sub("", tag).strip() or tag)}:
        own = [word for word in _core(part) if word in spelling or not _EXTRA.fullmatch(word)]
        if "".join(own) == "".join(spelling) or sorted(own) == sorted(spelling):  # Davis, Miles
            return True
    return len(part) >= SHORTEST_CUT and words(tag).startswith(words(part))


def _repeats(folder: str, artists: tuple[str, ...], album: str | None) -> bool:
    bare = _BRACKETS.sub("", folder).strip() or folder
    parts = {folder, bare, *_DASH.split(bare)}
    if any(_spells(part, tag) for part in parts for tag in (*artists, album) if tag):
        return True
    # With both the artist and the album in it, the rest of a name may be anything.
    own = set(_core(folder))
    return bool(album) and any(own.issuperset(_core(f"{artist} {album}")) for artist in artists)


def mirrors(name: str, tracks: Sequence[Tags]) -> bool:
    """Say whether a folder's name repeats the artist or the album of the tracks below it."""
    credits = Counter(
        (tuple(map(_without_guests, filter(None, (tags.album_artist, *tags.artists)))), tags.album)
        for tags in tracks
        if tags.album_artist or tags.artists or tags.album
    )
    repeated = sum(count for credit, count in credits.items() if _repeats(name, *credit))
    return repeated > 0 and repeated >= MIRROR_SHARE * credits.total()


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
