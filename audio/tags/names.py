"""Tidying the text of tags, and splitting it into the names of artists and other people."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from ...conventions.artist_names import FEATURING

# A title or a name is cut to this many characters. The longest known album title has 865.
MAX_TEXT = 1000
# Lyrics are cut to this many characters, which is several times the longest songs.
MAX_LYRICS = 20_000
# A track keeps at most this many artists, genres or personnel.
MAX_VALUES = 64
# Without other evidence, a slash does not separate parts shorter than this, as in "AC/DC".
_MIN_JOINED_NAME = 3

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\u200b]")
# This separates several names in one value. A slash counts only between spaces, and "&" and commas
# never do, because of names such as "AC/DC" and "Earth, Wind & Fire".
_SEPARATOR = re.compile(rf"[;\x00]| / |\\\\| {FEATURING} ", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[\[<]unknown[\]>]|unknown (artist|album|genre)( \(.*\))?", re.I)
# This matches a performer's role, as in "Ron Carter (double bass)". A role may contain brackets.
_ROLE = re.compile(r" (?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])")
_MUSICBRAINZ_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def tidy(text: str) -> str:
    """Remove control characters and extra spaces, compose accents, and cut to MAX_TEXT."""
    words = _NOT_TEXT.sub(" ", text[:MAX_LYRICS]).split()
    return unicodedata.normalize("NFC", " ".join(words))[:MAX_TEXT].rstrip()


def parse_name(text: str) -> str | None:
    """Return a tidied name, or None for a placeholder such as "Unknown Artist"."""
    name = tidy(text)
    return None if _PLACEHOLDER.fullmatch(name) else name


def split_names(values: Iterable[str]) -> tuple[str, ...]:
    """Split tag values into distinct names, ignoring letter case and keeping their order."""
    parts = _SEPARATOR.split(";".join(values)[:MAX_LYRICS])
    names: dict[str, str] = {}
    for name in filter(None, map(parse_name, parts)):
        names.setdefault(name.casefold(), name)
    return tuple(names.values())[:MAX_VALUES]


def credited_artists(
    credit: Sequence[str], listed: Sequence[str], ids: Sequence[str]
) -> tuple[str, ...]:
    """Return the artists from a tag such as ARTIST (`credit`) and Picard's ARTISTS (`listed`).

    The list is preferred. If it has a name that the credit lacks, the user has edited only the
    credit, so the credit is used. `ids` are the values of the tag with their MusicBrainz ids.
    """
    credited = split_names(credit)
    names, text = split_names(listed) or credited, " ".join(credited).casefold()
    if len(names) == 1:
        names = _split_joined_list(names[0], text, len(_MUSICBRAINZ_ID.findall(" ".join(ids))))
    return names if not credited or all(name.casefold() in text for name in names) else credited


def _split_joined_list(joined: str, credit: str, id_count: int) -> tuple[str, ...]:
    """Split a list of artists that may have been joined with slashes, as Picard does in ID3v2.3.

    A slash that the casefolded credit has too is part of a name, unless there is an id for each
    part. So "AC/DC/Axl Rose" is two names if the credit is "AC/DC feat. Axl Rose".
    """
    first, *rest = parts = joined.split("/")
    if len(parts) == id_count or not credit:
        return split_names(parts if len(parts) == id_count else [joined])
    names = [first]
    for part in rest:
        if f"{names[-1]}/{part}".casefold() in credit:
            names[-1] += f"/{part}"
        else:
            names.append(part)
    return split_names(names)


def album_credits(credit: Sequence[str], artists: Sequence[str]) -> tuple[str, ...]:
    """Return the names in an album artist tag. "A/B" is two if they are the track's `artists`."""
    credits = split_names(credit)
    return tuple(artists) if credits == ("/".join(artists),) else credits


def personnel(
    people: Sequence[str], performers: Sequence[str], artists: Sequence[str], *, joined: bool
) -> tuple[str, ...]:
    """Return the names of a track's composers, performers and the like, without their roles.

    With `joined`, the tag's format separates values by slashes. A slash in the name of one of the
    track's `artists` is kept.
    """
    names = split_names([*people, *(_ROLE.sub("", text[:MAX_LYRICS]) for text in performers)])
    if not joined:
        return names
    kept = "".join(f"{re.escape(artist)}|" for artist in artists if "/" in artist)
    one_name = re.compile(rf"(?:{kept}[^/])+", re.IGNORECASE)
    return split_names(
        part
        for name in names
        if (parts := one_name.findall(name))
        for part in (parts if min(map(len, parts)) >= _MIN_JOINED_NAME else [name])
    )
