"""Reading genre tags, so that the many spellings of one genre give one key."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .spelling import fold


class Genre(NamedTuple):
    """A genre that a tag names: the key by which it is compared, and the tag's spelling of it."""

    key: str
    spelling: str


# Each key is followed by the other forms that mean it. Spaces are ignored when they are compared.
_SYNONYMS = {
    "hip hop": "rap, hip hop rap, rap hip hop, hip hop and rap, rap and hip hop",
    "r and b": "rnb, rb, rhythm and blues",
    "drum and bass": "dnb, d and b, drumnbass, drum bass",
    "rock and roll": "rocknroll, rock roll",
    "pop rock": "rock pop, pop and rock, rock and pop",
    "alternative rock": "alt rock, alternrock",
    "psy trance": "psychedelic trance",
    "electronic": "electronique, elektronik, electronic music",
    "classical": "classique, klassik, clasica, classica, classical music",
    "soundtrack": "soundtracks, ost, original soundtrack",
    "world": "world music",
    "spoken word": "spoken, speech",
    "singer songwriter": "singer and songwriter",
    "trip hop": "",
    "synth pop": "",
    "dubstep": "",
    "deep house": "",
    "tech house": "",
    "hard rock": "",
    "chillout": "",
    "breakbeat": "",
    "post rock": "",
    "post punk": "",
    "lo fi": "",
}
_KEY_BY_LETTERS = {
    form.replace(" ", ""): key
    for key, forms in _SYNONYMS.items()
    for form in (key, *forms.split(", "))
    if form
}
# Taggers write these when they know no genre.
_EMPTY = re.compile(
    r"|\d+|other|others|misc|miscellaneous|unknown( genre)?|no(ne| genre)?|n a|null|genre|default"
    r"|un(defined|classifiable|classified|categori[sz]ed|sorted)|general|various|music|audio|mp3"
)
_WEB_ADDRESS = re.compile(r"://|\bwww\.|\w@\w|\w\.(com|net|org|info|biz|ru|to|cc|fm|me|io)\b", re.I)
_ID3_NUMBER = re.compile(r"\(\d+\)|\d+$")
_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_SEPARATOR = re.compile(r"[/,;|>]")
_WORD = re.compile(r"[^\W_]+")


def genre_key(spelling: str) -> str:
    """Return the key of one genre: `Drum & Bass`, `drum'n'bass` and `DnB` all give the same."""
    words = _WORD.findall(fold(spelling).replace("&", " and ").replace("+", " and "))
    words[1:-1] = ["and" if word == "n" else word for word in words[1:-1]]
    return _KEY_BY_LETTERS.get("".join(words), " ".join(words))


@lru_cache(maxsize=10_000)
def parse_genres(value: str) -> tuple[Genre, ...]:
    """Return the genres that one value of a tag names, in order. An empty tag names none."""
    if _WEB_ADDRESS.search(value):
        return ()
    if _ID3_NUMBER.match(value):
        from mutagen.id3 import TCON  # This is slow to import, and seldom needed.

        value = ";".join(TCON(text=[value]).genres)  # type: ignore[no-untyped-call]
    value = _QUALIFIER.sub("", value)
    whole = genre_key(value)
    parts = [value] if whole in _SYNONYMS or _EMPTY.fullmatch(whole) else _SEPARATOR.split(value)
    genres = (Genre(genre_key(part), part.strip()) for part in parts)
    return tuple(genre for genre in genres if not _EMPTY.fullmatch(genre.key))


def distinct_genres(values: Iterable[str]) -> dict[str, str]:
    """Return the spelling of each genre that a track's tag values name, by its key."""
    return dict(genre for value in values for genre in parse_genres(value))
