"""Musical keys: their spellings, and the Camelot wheel on which DJs find those that mix."""

import re
import unicodedata

NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
KEYS = tuple(f"{note} {mode}" for mode in ("major", "minor") for note in NOTES)
"""The 24 keys as we write them: C major to B major, then C minor to B minor."""

_FIFTH = 7  # semitones between neighbouring hours of the wheel
_C_MAJOR_HOUR = 8
_RELATIVE_MAJOR = 3  # semitones above a minor key
_OPEN_KEY_OFFSET = 7  # hours: Open Key's 1d is Camelot's 8B

_ACCIDENTALS = {"": 0, "#": 1, "♯": 1, "sharp": 1, "b": -1, "♭": -1, "flat": -1}
_BY_NAME = re.compile(
    r"([A-G])[ -]?(#|♯|sharp|b|♭|flat)?[ :_-]?(?:(major|maj|dur|(?-i:M))|(minor|min|moll|m))?\.?",
    re.IGNORECASE | re.ASCII,
)
_BY_HOUR = re.compile(r"0?([1-9]|1[0-2]) ?([abdm])", re.IGNORECASE | re.ASCII)


def parse_key(text: str) -> str | None:
    """Return the key that `text` spells, as in "F# minor", or None if it spells none.

    It reads names (Gbm, F♯ min, Bb Major), Camelot (11A) and Open Key (4m). Of two spellings side
    by side, as in "8A - Am" or "Am/8A", the first counts.
    """
    spelling = " ".join(unicodedata.normalize("NFKC", text).split())
    spelling = re.split(r" - |[/(,]", spelling, maxsplit=1)[0].strip()
    if match := _BY_HOUR.fullmatch(spelling):
        hour, letter = int(match[1]), match[2].lower()
        if letter in "dm":
            hour += _OPEN_KEY_OFFSET
        minor = letter in "am"
        return _name((hour - _C_MAJOR_HOUR) * _FIFTH - _RELATIVE_MAJOR * minor, minor)
    if match := _BY_NAME.fullmatch(spelling):
        pitch = NOTES.index(match[1].upper()) + _ACCIDENTALS[(match[2] or "").lower()]
        return _name(pitch, minor=bool(match[4]))
    return None


def camelot(key: str) -> str:
    """Return one of KEYS in Camelot notation: "11A" for "F# minor"."""
    hour, minor = _wheel_position(key)
    return f"{hour}{'A' if minor else 'B'}"


def compatible(a: str, b: str) -> bool:
    """Return whether two of KEYS mix: the same key, its relative, or a fifth away."""
    (hour_a, minor_a), (hour_b, minor_b) = _wheel_position(a), _wheel_position(b)
    return hour_a == hour_b or (minor_a == minor_b and (hour_a - hour_b) % 12 in (1, 11))


def _name(pitch: int, minor: bool) -> str:
    return KEYS[pitch % 12 + 12 * minor]


def _wheel_position(key: str) -> tuple[int, bool]:
    """Return the key's hour on the wheel, and whether it is on the minor ring."""
    minor, pitch = divmod(KEYS.index(key), 12)
    # Seven is its own inverse modulo twelve, so it also turns semitones into fifths.
    fifths = (pitch + _RELATIVE_MAJOR * minor) * _FIFTH
    return (fifths + _C_MAJOR_HOUR - 1) % 12 + 1, bool(minor)


# The keys from 1A and 1B to 12B, in which order neighbours mix well.
CAMELOT_ORDER = tuple(sorted(KEYS, key=_wheel_position))
