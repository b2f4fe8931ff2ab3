"""Estimating the key: the tonic and mode whose profile best fits a track's notes."""

from collections.abc import Mapping

import numpy as np

from ...conventions.musical_keys import KEYS, NOTES
from ..arrays import EPSILON, Floats, unit_vectors
from ..models import Models

# Only the lowest octaves, up to 880 Hz, are used, because higher ones hold mostly overtones.
KEY_OCTAVES = 4
# These are the weights of the twelve notes from the tonic up, for major and for minor. The tonic
# counts most, then its fifth, its third and the rest of the scale.
PROFILES = np.array([
    [3, 0, 1, 0, 2, 1, 0, 2.4, 0, 1, 0, 1],
    [3, 0, 1, 1.8, 0, 1, 0, 2.4, 0.8, 0, 1.2, 0.3],
])  # fmt: skip
# Many riffs have no third, and listeners then assume the mode that is usual in the style.
MINOR_WORDS = ("metal", "hard rock", "hip-hop", "blues", "funk", "electronic", "dance")
MAJOR_WORDS = ("country", "folk", "acoustic", "oldies", "pop", "indie")
# A track has a key only if the strengths of neighbouring notes above 220 Hz vary by more than this
# share of their mean. Noise and 1% of music vary less.
MIN_TONAL_CONTRAST = 0.06
_ABOVE_TONIC = (np.arange(12)[:, None] + np.arange(12) - NOTES.index("A")) % 12


def profile_fits(strengths: Floats) -> Floats:
    """Return how well (frames, octaves, 12) note strengths correlate with each key's profile.

    The result is (2, 12): major and minor, by tonic from C.
    """
    chroma = unit_vectors(strengths[:, :KEY_OCTAVES].sum(axis=1)).mean(axis=0)
    profiles = unit_vectors(PROFILES - PROFILES.mean(axis=1, keepdims=True))
    fits: Floats = profiles @ unit_vectors(chroma - chroma.mean())[_ABOVE_TONIC].T
    return fits


def minor_log_odds(probabilities: Mapping[str, Floats]) -> Floats:
    """Return the log odds of the styles that favour minor against those that favour major."""
    minor, major = (
        sum(probabilities[word] for word in words) + EPSILON for words in (MINOR_WORDS, MAJOR_WORDS)
    )
    log_odds: Floats = np.log(minor / major)
    return log_odds


def estimate_key(
    strengths: Floats, probabilities: Mapping[str, Floats], models: Models
) -> str | None:
    """Return one of KEYS, or None if no note stands out.

    `strengths` are (frames, octaves, 12) note strengths, and `probabilities` are those of the style
    words.
    """
    overall = strengths[:, 2:].sum(axis=(0, 1))
    if np.diff(overall, 2).std() <= MIN_TONAL_CONTRAST * overall.mean():
        return None
    fits = profile_fits(strengths)
    fits[1] += models["key.minor"](np.atleast_1d(minor_log_odds(probabilities)))
    return KEYS[int(fits.argmax())]
