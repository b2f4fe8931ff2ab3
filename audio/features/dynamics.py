"""Dynamics: how far levels swing, overall and in each register, within and between phrases."""

import numpy as np

from ..arrays import Floats, joined, quantiles
from ..filterbanks import COARSE_BANDS
from .spectrograms import HOP, LEVEL, Spectra, bels

REGISTERS = 8
# The bass and the kick drum share the lowest mel band, so it is a register of its own.
_REGISTER_OF_BAND = np.digitize(np.arange(COARSE_BANDS), [1, 3, 6, 10, 15, 20, 26])
_REGISTER_SUMS = np.eye(REGISTERS, dtype=np.float32)[_REGISTER_OF_BAND]
SHARES = (0.05, 0.25, 0.5, 0.75, 0.97)
# Frames, half a second, over which single notes average out.
PHRASE = 25


def register_levels(spectra: Spectra) -> Floats:
    """Return (frames, REGISTERS) levels in bels."""
    return bels(spectra.power @ _REGISTER_SUMS)


def dynamics(spectra: Spectra) -> Floats:
    """Return how levels spread about their means, how they rise and fall, and the crest."""
    levels = np.column_stack([register_levels(spectra), bels(spectra.power.sum(axis=1))])
    levels -= levels.mean(axis=0)
    phrases = levels[: len(levels) // PHRASE * PHRASE].reshape(-1, PHRASE, REGISTERS + 1)
    steps = levels[2:] - levels[:-2]
    # Struck and plucked sounds rise in fewer frames than they fall; bowed and sung ones do not.
    rising = (steps > 0).mean(axis=0)
    spreads = joined(
        np.diff(quantiles(levels, SHARES), axis=0),
        phrases.mean(axis=1).std(axis=0),
        phrases.std(axis=1).mean(axis=0),
    )
    span = PHRASE * HOP
    peaks = spectra.signal[: len(spectra.signal) // span * span].reshape(-1, span).max(axis=1)
    crest = np.abs(quantiles(peaks, SHARES)) / LEVEL
    return joined(np.log(spreads + 0.02), rising, np.log(crest + 0.1))
