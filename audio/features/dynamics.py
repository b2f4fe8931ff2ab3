"""The dynamics facet: how much the level varies, overall and in each frequency range."""

import numpy as np

from ..arrays import Floats, flat_vector, quantiles
from ..filterbanks import COARSE_BANDS
from .spectrograms import HOP, LEVEL, Spectra, bels

# The mel bands are summed into this many frequency ranges, called registers.
REGISTERS = 8
# The lowest mel band holds both the bass and the kick drum, so it is a register by itself.
_REGISTER_OF_BAND = np.digitize(np.arange(COARSE_BANDS), [1, 3, 6, 10, 15, 20, 26])
_REGISTER_SUMS = np.eye(REGISTERS, dtype=np.float32)[_REGISTER_OF_BAND]
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.97)
# Single notes average out over a phrase of this many frames, which is half a second.
PHRASE_FRAMES = 25


def register_levels(spectra: Spectra) -> Floats:
    """Return the (frames, REGISTERS) level of each frequency range, in bels."""
    return bels(spectra.power @ _REGISTER_SUMS)


def dynamics(spectra: Spectra) -> Floats:
    """Return the raw dynamics features.

    They are the spread of the levels within and between phrases, the share of frames in which the
    levels rise, and the crest factor (the peak level over the RMS).
    """
    levels = np.column_stack([register_levels(spectra), bels(spectra.power.sum(axis=1))])
    levels -= levels.mean(axis=0)
    phrases = levels[: len(levels) // PHRASE_FRAMES * PHRASE_FRAMES].reshape(
        -1, PHRASE_FRAMES, REGISTERS + 1
    )
    steps = levels[2:] - levels[:-2]
    # Struck and plucked sounds rise in fewer frames than they fall; bowed and sung ones do not.
    rising = (steps > 0).mean(axis=0)
    spreads = flat_vector(
        np.diff(quantiles(levels, QUANTILES), axis=0),
        phrases.mean(axis=1).std(axis=0),
        phrases.std(axis=1).mean(axis=0),
    )
    span = PHRASE_FRAMES * HOP
    peaks = spectra.signal[: len(spectra.signal) // span * span].reshape(-1, span).max(axis=1)
    crest = np.abs(quantiles(peaks, QUANTILES)) / LEVEL
    return flat_vector(np.log(spreads + 0.02), rising, np.log(crest + 0.1))
