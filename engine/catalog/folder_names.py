"""What a folder's name alone says about it. Everything here is pure."""

import re
from functools import lru_cache
from typing import Literal

from ...conventions.spelling import fold

# A `batch` is dated and holds downloads. `storage` says how files are kept, so a taste folder may
# lie below it. A `collection` holds what has no artist or album folder of its own.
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
_SOURCE = "(?:downloads?|beatport|bandcamp|traxsource|juno|soulseek|promos?|purchases|batch)"
FORMAT = (
    "(?:mp3|flac|aac|alac|m4a|ogg|vorbis|opus|wav|aiff?|ape|wv|wma|dsd|dsf|hi[ ]?res|lossless"
    "|lossy)s?"
)

_INBOX = re.compile(
    r"(?:\d+ ?)?(?:my |music )?(?:in ?box|unsorted|downloads?|downloaded|incoming|new|to ?sort"
    r"|to be sorted)(?: ?(?:music|tracks|songs|stuff|files|downloads))?(?: \d+)?"
)
_BATCH = re.compile(
    rf"{_DATE}|{_SOURCE}[ ](?:{_DATE}|{_YEAR})|(?:{_DATE}|{_YEAR})[ ]{_SOURCE}", re.VERBOSE
)
_STORAGE = re.compile(
    rf"""[^\W\d]|\d|0[ ]9|{_YEAR}
    |{FORMAT}(?:[ ](?:\d+|v\d|bit|\d+bit|kbps|\d+k))*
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
    rf"|mirror|transcode[ds]?|converted)(?: (?:music|sync|copy|copies|{FORMAT}))?"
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
    """Return a name's letters and digits, folded, with one space between its words."""
    return _NOT_A_LETTER.sub(" ", fold(name)).strip()


@lru_cache(maxsize=4096)
def core_words(name: str) -> tuple[str, ...]:
    """Return the words that every spelling of a name keeps."""
    kept = tuple(
        word for word in folded_words(name.replace("'", "")).split() if word not in ("the", "and")
    )
    return kept or (fold(name),)


@lru_cache(maxsize=32768)
def name_kind(path: str) -> NameKind | None:
    """Return the kind of folder that the last name of a path stands for, if any."""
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
    """Say whether a name is one that people give to the copies for a phone."""
    return bool(_PORTABLE.fullmatch(folded_words(name)))


def is_genre_or_occasion(name: str) -> bool:
    """Say whether a name is a common one for a taste, which many bands' names also contain."""
    return bool(_GENRE_OR_OCCASION.fullmatch(folded_words(name)))
