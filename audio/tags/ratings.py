"""Converting the ratings of each tag, which all have their own scales, to stars."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence

MAX_STARS = 5
# Windows and foobar2000 write 1, 64, 128, 196 and 255 in POPM, and Picard and Traktor write
# multiples of 51. Each star begins at these values, which suit both.
_POPM_STEPS = (1, 32, 114, 168, 224)
# MediaMonkey and MusicBee write half stars in between. One star of Picard's is an exception too.
_POPM_EXCEPTIONS: dict[float, float] = {13: 0.5, 51: 1, 54: 1.5, 118: 2.5, 186: 3.5, 242: 4.5}
# Windows writes 1, 25, 50, 75 and 99 in WMA and MP4 files, and each star begins at these values.
_WINDOWS_STEPS = (1, 13, 38, 63, 88)


def _from_fraction(value: float) -> float | None:
    return value * MAX_STARS if value <= 1 else None


def _from_popm(value: float) -> float | None:
    if not 1 <= value <= 255:
        return None
    return _POPM_EXCEPTIONS.get(value, bisect_right(_POPM_STEPS, value))


def _from_windows(value: float) -> float | None:
    return bisect_right(_WINDOWS_STEPS, value) if 1 <= value <= 100 else None


def _from_any_scale(value: float) -> float | None:
    """Convert a RATING, which is a fraction, stars (foobar2000) or per cent (MusicBee)."""
    if value < 1:
        return _from_fraction(value) or None
    if value <= MAX_STARS:
        return value
    return value * MAX_STARS / 100 if value <= 100 else _from_popm(value)


# This has the conversion for each field, beginning with the field whose scale is the most certain.
_SCALES: dict[str, Callable[[float], float | None]] = {
    "rating_fraction": _from_fraction,
    "rating_popm": _from_popm,
    "rating_windows": _from_windows,
    "rating": _from_any_scale,
}


def stars(fields: Mapping[str, Sequence[str]]) -> float | None:
    """Return a file's rating from 0 to 5 in half stars, or None if it is not rated.

    Zero means "not rated" on every scale but the fraction. Some players write it there too for an
    unrated track, so any other rating of the file is preferred to it.
    """
    ratings = [
        rating
        for field, convert in _SCALES.items()
        for text in fields.get(field, ())
        if re.fullmatch(r"\s*\d{1,3}([.,]\d+)?\s*", text, re.ASCII)
        and (rating := convert(float(text.replace(",", ".")))) is not None
    ]
    return int(2 * next(filter(None, ratings), 0) + 0.5) / 2 if ratings else None
