"""Key: the tonic and mode whose profile best fits the notes that a track dwells on."""

from collections.abc import Mapping

import numpy as np

from ...conventions.musical_keys import KEYS, NOTES
from ..arrays import TINY, Floats, unit
from ..models import Models

# Octaves, up to 880 Hz, that hold more notes than overtones.
PLAYED_OCTAVES = 4
# Major and minor, from the tonic up: the tonic counts most, then its fifth, its third, the scale.
PROFILES = np.array([
    [3, 0, 1, 0, 2, 1, 0, 2.4, 0, 1, 0, 1],
    [3, 0, 1, 1.8, 0, 1, 0, 2.4, 0.8, 0, 1.2, 0.3],
])  # fmt: skip
# Many riffs have no third, and their mode is then heard as the style's usual one.
MINOR_WORDS = ("metal", "hard rock", "hip-hop", "blues", "funk", "electronic", "dance")
MAJOR_WORDS = ("country", "folk", "acoustic", "oldies", "pop", "indie")
# How uneven neighbouring notes above 220 Hz are, for their mean, in noise and in 1% of music.
ATONAL = 0.06
_ABOVE_TONIC = (np.arange(12)[:, None] + np.arange(12) - NOTES.index("A")) % 12


def profile_fits(strengths: Floats) -> Floats:
    """Return (modes, tonics from C) correlations with (frames, octaves, 12) note strengths."""
    chroma = unit(strengths[:, :PLAYED_OCTAVES].sum(axis=1)).mean(axis=0)
    profiles = unit(PROFILES - PROFILES.mean(axis=1, keepdims=True))
    fits: Floats = profiles @ unit(chroma - chroma.mean())[_ABOVE_TONIC].T
    return fits


def minor_leaning(chances: Mapping[str, Floats]) -> Floats:
    """Return the log odds of the styles that favour minor against those that favour major."""
    minor, major = (
        sum(chances[word] for word in words) + TINY for words in (MINOR_WORDS, MAJOR_WORDS)
    )
    leaning: Floats = np.log(minor / major)
    return leaning


def estimate_key(strengths: Floats, chances: Mapping[str, Floats], models: Models) -> str | None:
    """Return one of KEYS, or None if no note stands out. `chances` are the style words'."""
    overall = strengths[:, 2:].sum(axis=(0, 1))
    if np.diff(overall, 2).std() <= ATONAL * overall.mean():
        return None
    fits = profile_fits(strengths)
    fits[1] += models["key.minor"](np.atleast_1d(minor_leaning(chances)))
    return KEYS[int(fits.argmax())]
