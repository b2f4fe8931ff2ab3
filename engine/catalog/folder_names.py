"""Classifying folders by their names alone. Nothing here does I/O."""

import re
from functools import lru_cache
from typing import Literal

from ...conventions.spelling import fold

# An `inbox` holds unsorted music. A `batch` is a dated folder of downloads. A `storage` folder is
# named after how files are kept, such as `FLAC` or `A-F`, so taste folders may lie below it. A
# `collection`, such as `Compilations`, holds music that has no artist's folder.
NameKind = Literal["inbox", "batch", "storage", "collection"]

_MONTH = (
    "(?:january|february|march|april|may|june|july|august|september|october|november|december"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
_YEAR = r"(?:19|20)\d\d"
_DATE = rf"""(?:{_YEAR}(?:[ ]?[01]\d(?:[ ]?[0-3]\d)?|[ ]\d(?:[ ]\d\d?)?|[ ](?:w|week[ ]?|q)\d\d?)
    |\d\d?[ ]\d\d?[ ](?:{_YEAR}|\d\d)|[01]\d[ ]{_YEAR}
    |(?:\d\d?[ ])?{_MONTH}[ ](?:\d\d?[ ])?{_YEAR}
    |{_YEAR}[ ](?:\d\d[ ])?{_MONTH}(?:[ ]\d\d?)?)"""
_DOWNLOAD_ORIGIN = (
    "(?:downloads?|beatport|bandcamp|traxsource|juno|soulseek|promos?|purchases|batch)"
)
AUDIO_FORMAT = (
    "(?:mp3|flac|aac|alac|m4a|ogg|vorbis|opus|wav|aiff?|ape|wv|wma|dsd|dsf|hi[ ]?res|lossless"
    "|lossy)s?"
)

_INBOX = re.compile(
    r"(?:\d+ ?)?(?:my |music )?(?:in ?box|unsorted|downloads?|downloaded|incoming|new|to ?sort"
    r"|to be sorted)(?: ?(?:music|tracks|songs|stuff|files|downloads))?(?: \d+)?"
)
_BATCH = re.compile(
    rf"{_DATE}|{_DOWNLOAD_ORIGIN}[ ](?:{_DATE}|{_YEAR})|(?:{_DATE}|{_YEAR})[ ]{_DOWNLOAD_ORIGIN}",
    re.VERBOSE,
)
_STORAGE = re.compile(
    rf"""[^\W\d]|\d|0[ ]9|{_YEAR}
    |{AUDIO_FORMAT}(?:[ ](?:\d+|v\d|bit|\d+bit|kbps|\d+k))*
    |(?:(?:my|all|by|full|itunes)[ ])?
     (?:music|musik|musique|musica|audio|media|library|collection|itunes|artists?|albums?|singles
       |eps|lps|cds|(?:cd[ ])?rips|songs|tracks)
     (?:[ ](?:library|collection|files|(?:and[ ])?(?:eps|singles)))?
    |(?:(?:external|usb|hard)[ ])?(?:disk|hdd|ssd|nas)(?:[ ]?\d+)?""",
    re.VERBOSE,
)
_LETTER_RANGE = re.compile(r"(?i)\W*[a-z][\s_.–-]+[a-z]\W*")  # such as `A-F`, but not `R&B`
DISC_FOLDER = re.compile(
    r"(?:cd|dis[ck]|side|dvd|digital media|vinyl) ?(?:\d+|[a-h]\b|one|two)(?: .*)?"
)
_COLLECTION = re.compile(
    "compilations?|various(?: artists?)?|va|non album(?: tracks)?|(?:unknown|no) (?:artist|album)"
)
_PORTABLE = re.compile(
    r"(?:(?:my|for|for the) )?(?:i?phone|android|mobile|ipod|ipad|tablet|walkman|portable|sync"
    rf"|mirror|transcode[ds]?|converted)(?: (?:music|sync|copy|copies|{AUDIO_FORMAT}))?"
)
_GENRE_OR_OCCASION = re.compile(
    "acoustic|ambient|baroque|bass|blues|chill(?:out)?|choir|classical|country|dance|disco|dub"
    "|electro(?:nic)?|folk|funk|guitar|hip hop|house|indie|jazz|latin|lounge|metal|opera|piano|pop"
    "|punk|rap|reggae|rock|salsa|soul|swing|techno|trance|world"
    "|christmas|dinner|driving|evening|focus|gym|kids|love|morning|night|party|running|sleep|study"
    "|summer|sunday|winter|work(?:out)?|yoga"
)
_NOT_A_LETTER = re.compile(r"[\W_]+")
# From this code point on, as in Chinese and Japanese, one character is a whole word.
_FIRST_IDEOGRAPH = 0x2E80


@lru_cache(maxsize=4096)
def folded_words(name: str) -> str:
    """Return a name in lower case, without accents or punctuation, with single spaces."""
    return _NOT_A_LETTER.sub(" ", fold(name)).strip()


@lru_cache(maxsize=4096)
def core_words(name: str) -> tuple[str, ...]:
    """Return the words that all spellings of a name have in common, for comparing names.

    Letter case, accents, punctuation, "the" and "and" are dropped.
    """
    words = tuple(
        word for word in folded_words(name.replace("'", "")).split() if word not in ("the", "and")
    )
    return words or (fold(name),)


@lru_cache(maxsize=32768)
def folder_name_kind(path: str) -> NameKind | None:
    """Return the kind of folder that the last part of a path names, or None for any other name."""
    above, _, name = path.rpartition("/")
    plain, parent = folded_words(name), above.rpartition("/")[2]
    if _INBOX.fullmatch(plain):
        return "inbox"
    if _BATCH.fullmatch(plain):
        return "batch"
    if re.fullmatch(_YEAR, parent) and plain and _BATCH.fullmatch(f"{parent} {plain}"):
        return "batch"  # such as `2024/03`
    if _COLLECTION.fullmatch(plain):
        return "collection"
    if name == "#" or _LETTER_RANGE.fullmatch(name) or DISC_FOLDER.fullmatch(plain):
        return "storage"
    return "storage" if _STORAGE.fullmatch(plain) and ord(plain[0]) < _FIRST_IDEOGRAPH else None


def is_for_portable_player(name: str) -> bool:
    """Say whether a folder's name is typical of copies for a phone, such as `iPod` or `Sync`."""
    return bool(_PORTABLE.fullmatch(folded_words(name)))


def is_genre_or_occasion(name: str) -> bool:
    """Say whether a name is a common genre or occasion, such as `Jazz` or `Dinner`.

    Such a word usually names a taste folder, although many bands' names contain one too.
    """
    return bool(_GENRE_OR_OCCASION.fullmatch(folded_words(name)))
