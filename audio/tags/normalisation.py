"""Reading a track's tags and normalising their values, whichever program wrote them."""

import contextlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from ...conventions.artist_names import FEATURING, VARIOUS_ARTISTS_SPELLINGS
from ...conventions.musical_keys import parse_key
from .tag_formats import Metadata, read_metadata

T = TypeVar("T")

# A title or a name is cut to this many characters. The longest known album title has 865.
MAX_TEXT = 1000
# Lyrics are cut to this many characters, which is several times the longest songs.
MAX_LYRICS = 20_000
# A track keeps at most this many artists, genres or personnel.
MAX_VALUES = 64
# This is enough for MAX_LYRICS characters with a timestamp on every word.
_MAX_LRC_BYTES = 200_000
# A tempo outside this range is ignored, because taggers write 0 or 65535 for "unknown".
_BPM_RANGE = (20, 400)
# A header that claims more than this, which is eleven days, is damaged.
_MAX_SECONDS = 1e6
# A vinyl track number such as A1 becomes 101 and B2 becomes 202, so that sides sort in order.
_NUMBERS_PER_SIDE = 100

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\u200b]")
# This separates several names in one value. A slash counts only between spaces, and "&" and commas
# never do, because of names such as "AC/DC" and "Earth, Wind & Fire".
_SEPARATOR = re.compile(rf"[;\x00]| / |\\\\| {FEATURING} ", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[\[<]unknown[\]>]|unknown (artist|album|genre)( \(.*\))?", re.I)
_DISC_WORDS = ("one", "two", "three", "four", "five", "six")
# This matches a disc number at the end of an album's name, as in "CD2" or "(Disc Two: Live)".
_DISC_SUFFIX = re.compile(
    rf"[ ,:_/–-]*(?:(?<![^\W_])|([(\[]))(?:cd|dis[ck])[ ._#]*(\d{{1,2}}|{'|'.join(_DISC_WORDS)})"
    r"(?: ?(?:of|/) ?\d+)?(?(1)(?:(?::| -)[^)\]]*)?[)\]])$",
    re.IGNORECASE,
)
# This matches the timestamps and the header lines of lyrics in LRC format.
_LRC_MARK = re.compile(
    r"[\[<]\d+:\d+(?:[.:]\d+)?[\]>]|^\[(?:ar|al|ti|au|by|re|ve|id|offset|length):.*"
)


@dataclass(frozen=True)
class Tags:
    """A file's normalised tags and the properties of its audio stream.

    `number` is the track number, `personnel` are composers, producers, labels and the like,
    `duration` is in seconds and `bitrate` is in bits per second.
    """

    title: str | None = None
    artists: tuple[str, ...] = ()
    album_artist: str | None = None
    album: str | None = None
    compilation: bool = False
    disc: int | None = None
    number: int | None = None
    year: int | None = None
    genres: tuple[str, ...] = ()
    personnel: tuple[str, ...] = ()
    lyrics: str | None = None
    bpm: float | None = None
    key: str | None = None
    duration: float | None = None
    bitrate: int | None = None
    lossless: bool = False
    cue_sheet: str | None = None  # the text of an embedded one


def read_tags(path: Path) -> Tags:
    """Return a file's tags. A file that cannot be read gives empty tags instead of an error."""
    try:
        with path.open("rb") as file:
            metadata = read_metadata(file)
    except OSError:
        return Tags()
    return _interpret(metadata, path)


def tags_from_fields(fields: Mapping[str, str]) -> Tags:
    """Return the normalised tags for raw values, which are given by their fields' names."""
    return _interpret(Metadata({name: [value] for name, value in fields.items()}), None)


def _interpret(metadata: Metadata, path: Path | None) -> Tags:
    fields = defaultdict(list, metadata.fields)
    album, album_disc = _split_disc(_first_parsed(_name, fields["album"]))
    album_artist = next(iter(_names(fields["album_artist"])), None)
    flag = _first_parsed(_tidy, fields["compilation"]) or ""
    duration = metadata.duration if 0 < metadata.duration < _MAX_SECONDS else None
    return Tags(
        title=_first_parsed(_tidy, fields["title"]),
        artists=_artists(fields["artist"], fields["artists"]),
        album_artist=album_artist,
        album=album,
        compilation=flag.lower() in ("1", "true", "yes")
        or (album_artist or "").lower() in VARIOUS_ARTISTS_SPELLINGS,
        # Rippers that put the disc in the album's name often tag every disc as 1 of 1.
        disc=album_disc or _first_parsed(_disc, fields["disc"]),
        number=_first_parsed(_number, fields["number"]),
        year=_first_parsed(_year, fields["date"]),
        genres=_names(fields["genre"]),
        personnel=_names(fields["personnel"]),
        lyrics=_first_parsed(_lyrics, fields["lyrics"]) or (_lrc_lyrics(path) if path else None),
        bpm=_first_parsed(_bpm, fields["bpm"]),
        key=_first_parsed(parse_key, map(_tidy, fields["key"])),
        duration=duration,
        bitrate=round(metadata.sound_size * 8 / duration) if duration else None,
        lossless=metadata.lossless,
        cue_sheet=next(iter(fields["cue_sheet"]), None),
    )


def _first_parsed(parse: Callable[[str], T | None], values: Iterable[str]) -> T | None:
    """Return the first result of `parse` that is not None, empty or zero."""
    return next(filter(None, map(parse, values)), None)


def _tidy(text: str) -> str:
    """Remove control characters and extra spaces, compose accents, and cut to MAX_TEXT."""
    words = _NOT_TEXT.sub(" ", text[:MAX_LYRICS]).split()
    return unicodedata.normalize("NFC", " ".join(words))[:MAX_TEXT].rstrip()


def _name(text: str) -> str | None:
    """Return a tidied name, or None for a placeholder such as "Unknown Artist"."""
    name = _tidy(text)
    return None if _PLACEHOLDER.fullmatch(name) else name


def _names(values: list[str]) -> tuple[str, ...]:
    """Split tag values into distinct names, ignoring letter case and keeping their order."""
    parts = _SEPARATOR.split(";".join(values)[:MAX_LYRICS])
    names: dict[str, str] = {}
    for name in filter(None, map(_name, parts)):
        names.setdefault(name.casefold(), name)
    return tuple(names.values())[:MAX_VALUES]


def _artists(credit: list[str], listed: list[str]) -> tuple[str, ...]:
    """Return a track's artists from its ARTIST tag (`credit`) and Picard's ARTISTS tag (`listed`).

    The list is preferred. If it has a name that the credit lacks, the user has edited only the
    credit, so the credit is used.
    """
    credited, names = _names(credit), _names(listed)
    text = " ".join(credited).casefold()
    agree = names and all(name.casefold() in text for name in names)
    return names if agree or not credited else credited


def _split_disc(album: str | None) -> tuple[str | None, int | None]:
    """Split an album's name such as "Wall (Disc 2)" into the name and the disc number."""
    match = _DISC_SUFFIX.search(album or "")
    if not album or not match or not match.start():
        return album, None
    disc = match[2].casefold()
    return album[: match.start()], int(disc) if disc.isdecimal() else _DISC_WORDS.index(disc) + 1


def _disc(text: str) -> int | None:
    match = re.search(r"\d{1,4}", text)
    return int(match[0]) if match else None


def _number(text: str) -> int | None:
    """Parse a track number such as "3", "03/12", "1-03" (disc and track) or "A1" (vinyl)."""
    text = _tidy(text).upper()
    if match := re.fullmatch(r"([A-Z])\1?[ .-]?(\d{0,2})(?:/.*)?", text):
        return (ord(match[1]) - ord("A") + 1) * _NUMBERS_PER_SIDE + int(match[2] or 0)
    match = re.search(r"(?:^\d[.-](?=\d\d$))?(\d{1,5})", text)
    return int(match[1]) if match else None


def _year(text: str) -> int | None:
    """Find the year in a date of any spelling: 1999-03-12, 12/03/1999, March 1999, 19990312."""
    match = re.search(r"(?<!\d)(1[0-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", text)
    match = match or re.search(r"(?<!\d)\d{4}(19\d\d|20\d\d)(?!\d)", text)
    return int(match[1]) if match else None


def _bpm(text: str) -> float | None:
    match = re.search(r"\d+(?:[.,]\d+)?", text)
    bpm = float(match[0].replace(",", ".")) if match else 0
    return bpm if _BPM_RANGE[0] <= bpm <= _BPM_RANGE[1] else None


def _lyrics(text: str) -> str:
    """Return lyrics without LRC timestamps and blank lines."""
    lines = (_tidy(_LRC_MARK.sub("", line)) for line in text[:_MAX_LRC_BYTES].splitlines())
    return "\n".join(filter(None, lines))[:MAX_LYRICS].rstrip()


def _lrc_lyrics(path: Path) -> str | None:
    """Return the lyrics in the .lrc file that has the same name as the track, if there is one."""
    for suffix in (".lrc", ".LRC"):
        with contextlib.suppress(OSError):
            if (lrc := path.with_suffix(suffix)).is_file():
                with lrc.open("rb") as file:
                    text = from_bytes(file.read(_MAX_LRC_BYTES)).best()
                return _lyrics(str(text or "")) or None
    return None
