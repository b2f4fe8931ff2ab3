"""Key: which notes and chords a track dwells on, weighed for each tonic in both modes."""

from collections.abc import Mapping

import numpy as np

from .arrays import TINY, Floats, unit
from .harmony import TEMPLATES, chord_chroma
from .keys import KEYS, NOTES
from .models import Models

# Octaves, up to 880 Hz, that hold more notes than overtones.
PLAYED_OCTAVES = 4
# Turns a chord's fit, a cosine, into a share: the best triad takes most of a frame.
CHORD_SHARPNESS = 15
# Many riffs have no third, and their mode is then heard as the style's usual one.
MINOR_WORDS = ("metal", "hard rock", "hip-hop", "blues", "funk", "electronic", "dance")
MAJOR_WORDS = ("country", "folk", "acoustic", "oldies", "pop", "indie")
# How uneven neighbouring notes above 220 Hz are, for their mean, in noise and in 1% of music.
ATONAL = 0.06
_ABOVE_TONIC = (np.arange(12)[:, None] + np.arange(12) - NOTES.index("A")) % 12


def tonic_features(strengths: Floats) -> Floats:
    """Return (12 tonics from C, features) for (frames, octaves, 12) note strengths.

    The features are seven profiles, each turned to start at the tonic: all the played octaves, how
    often each note leads there, three registers, and the roots of major and of minor chords.
    """
    played = strengths[:, :PLAYED_OCTAVES]
    chroma = played.sum(axis=1)
    leading = chroma > chroma.max(axis=1, keepdims=True) / 2
    registers = [unit(part.sum(axis=1)) for part in np.split(strengths, 3, axis=1)]
    profiles = np.mean([unit(chroma), leading, *registers], axis=1)
    chords = np.exp(CHORD_SHARPNESS * chord_chroma(played) @ TEMPLATES[:24].T)
    roots = (chords / chords.sum(axis=1, keepdims=True)).mean(axis=0).reshape(2, 12)
    centred = np.vstack(
        [unit(profiles - profiles.mean(axis=1, keepdims=True)), 2 * (roots - 1 / 24)]
    )
    return centred[:, _ABOVE_TONIC].swapaxes(0, 1).reshape(12, -1)


def minor_leaning(chances: Mapping[str, Floats]) -> Floats:
    """Return the log odds of the styles that favour minor against those that favour major."""
    minor, major = (
        sum(chances[word] for word in words) + TINY for words in (MINOR_WORDS, MAJOR_WORDS)
    )
    leaning: Floats = np.log(minor / major)
    return leaning


def key(strengths: Floats, chances: Mapping[str, Floats], models: Models) -> str | None:
    """Return one of KEYS, or None if no note stands out. `chances` are the style words'."""
    overall = strengths[:, 2:].sum(axis=(0, 1))
    if np.diff(overall, 2).std() <= ATONAL * overall.mean():
        return None
    scores = models["key.profiles"](tonic_features(strengths))
    scores += models["key.mode"](np.atleast_1d(minor_leaning(chances)))
    return KEYS[int(scores.T.argmax())]
