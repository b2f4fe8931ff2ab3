"""Reading a track's tags and normalising their values, whichever program wrote them."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from ...conventions.artist_names import VARIOUS_ARTISTS_SPELLINGS
from ...conventions.musical_keys import parse_key
from ..text_encodings import in_other_alphabet, repair
from . import names
from .names import MAX_LYRICS, parse_name, split_names, tidy
from .ratings import stars
from .tag_formats import Metadata, read_metadata

T = TypeVar("T")
_Fields = dict[str, list[str]]

# This is enough for MAX_LYRICS characters with a timestamp on every word.
_MAX_LRC_BYTES = 200_000
# A tempo outside this range is ignored, because taggers write 0 or 65535 for "unknown".
_BPM_RANGE = (20, 400)
# A header that claims more than this, which is eleven days, is damaged.
_MAX_SECONDS = 1e6
# A vinyl track number such as A1 becomes 101 and B2 becomes 202, so that sides sort in order.
_NUMBERS_PER_SIDE = 100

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
    `duration` is in seconds and `bitrate` is in bits per second. `album_artist` is the name under
    which the album is listed, and `album_artists` has every name if there are several. `rating` is
    in stars from 0 to 5, and `garbled` says that some text is in an unknown encoding.
    """

    title: str | None = None
    artists: tuple[str, ...] = ()
    album_artist: str | None = None
    album_artists: tuple[str, ...] = ()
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
    decoded_bitrate: int | None = None  # of a lossless file, as if it were not compressed
    rating: float | None = None
    garbled: bool = False
    cue_sheet: str | None = None  # the text of an embedded one


def read_tags(path: Path, legacy_encoding: str | None = None) -> Tags:
    """Return a file's tags. A file that cannot be read gives empty tags instead of an error.

    `legacy_encoding` decodes the text that claims to be Latin-1 and is neither that nor UTF-8.
    """
    try:
        with path.open("rb") as file:
            metadata = read_metadata(file)
    except OSError:
        return Tags()
    return _interpret(metadata, path, legacy_encoding)


def tags_from_fields(fields: Mapping[str, str]) -> Tags:
    """Return the normalised tags for raw values, which are given by their fields' names."""
    return _interpret(Metadata({name: [value] for name, value in fields.items()}), None, None)


def _interpret(metadata: Metadata, path: Path | None, legacy_encoding: str | None) -> Tags:
    fields = _repaired(metadata.fields, legacy_encoding)
    album, album_disc = _split_disc(_first_parsed(parse_name, fields["album"]))
    artists = names.credited_artists(fields["artist"], fields["artists"], fields["artist_ids"])
    album_credits = names.album_credits(fields["album_artist"], artists)
    album_artists = names.credited_artists(
        album_credits, fields["album_artists"], fields["album_artist_ids"]
    )
    # A credit such as "A & B" is the album's name for its artists, but "A/B" is a joined list.
    is_list = album_credits in ((), ("/".join(album_artists),))
    album_artist = next(iter(album_artists if is_list else album_credits), None)
    flag = _first_parsed(tidy, fields["compilation"]) or ""
    duration = metadata.duration if 0 < metadata.duration < _MAX_SECONDS else None
    lossless = metadata.lossless and (not metadata.hybrid or _has_correction_file(path))
    return Tags(
        title=_first_parsed(tidy, fields["title"]),
        artists=artists,
        album_artist=album_artist,
        album_artists=album_artists if len(album_artists) > 1 else (),
        album=album,
        compilation=flag.lower() in ("1", "true", "yes")
        or (album_artist or "").lower() in VARIOUS_ARTISTS_SPELLINGS,
        # Rippers that put the disc in the album's name often tag every disc as 1 of 1.
        disc=album_disc or _first_parsed(_disc, fields["disc"]),
        number=_first_parsed(_number, fields["number"]),
        year=_first_parsed(_year, fields["date"]),
        genres=split_names(fields["genre"]),
        personnel=names.personnel(
            fields["personnel"],
            fields["performer"],
            (*artists, *album_artists),
            joined=metadata.joins_with_slashes,
        ),
        lyrics=_first_parsed(_lyrics, fields["lyrics"]) or (_lrc_lyrics(path) if path else None),
        bpm=_first_parsed(_bpm, fields["bpm"]),
        key=_first_parsed(parse_key, map(tidy, fields["key"])),
        duration=duration,
        bitrate=round(metadata.sound_size * 8 / duration) if duration else None,
        lossless=lossless,
        decoded_bitrate=(metadata.decoded_bitrate or None) if lossless else None,
        rating=stars(fields),
        garbled=_has_other_alphabet(fields),
        cue_sheet=next(iter(fields["cue_sheet"]), None),
    )


def _has_correction_file(path: Path | None) -> bool:
    return path is not None and any(os.path.isfile(path.with_suffix(s)) for s in (".wvc", ".WVC"))


def _repaired(fields: _Fields, legacy_encoding: str | None) -> _Fields:
    """Return the fields with their encoding repaired. An absent field gives an empty list."""
    other_alphabet = _has_other_alphabet(fields)
    repaired = {
        name: [repair(text, legacy_encoding, other_alphabet=other_alphabet) for text in values]
        for name, values in fields.items()
    }
    return defaultdict(list, repaired)


def _has_other_alphabet(fields: _Fields) -> bool:
    # Lyrics are left out, since in so long a text some word may look garbled by chance.
    return any(in_other_alphabet(values) for name, values in fields.items() if name != "lyrics")


def _first_parsed(parse: Callable[[str], T | None], values: Iterable[str]) -> T | None:
    """Return the first result of `parse` that is not None, empty or zero."""
    return next(filter(None, map(parse, values)), None)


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
    text = tidy(text).upper()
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
    lines = (tidy(_LRC_MARK.sub("", line)) for line in text[:_MAX_LRC_BYTES].splitlines())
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
