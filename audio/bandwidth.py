"""Measuring up to which frequency a file holds sound.

A lossy encoder discards the highest frequencies, and no later conversion brings them back.
"""

import numpy as np
from scipy.fft import rfft

from .arrays import Floats

# The spectrum is averaged over bands of this many Hz.
BAND_HZ = 250
# A frame lasts this many seconds, which gives ten bins to a band.
FRAME_SECONDS = 0.04
# A band's level is this percentile over time. Quiet passages lie below it, and the brief broadband
# noise of clipping lies above it.
LEVEL_PERCENTILE = 80
# A band is empty if it is weaker than white noise at this level in dB. Dither for 16 bits is -96.
EMPTY_DB = -90.0
# An encoder's low-pass filter lowers the level by at least this many dB within this many bands.
CUTOFF_DB = 25.0
CUTOFF_BANDS = 4
# A fall below this frequency in Hz belongs to the music, such as that above a bass line.
LOWEST_CUTOFF_HZ = 5_000


def band_levels(samples: Floats, rate: int) -> Floats:
    """Return the level in dB of each band in one frame from the start of mono `samples`.

    White noise has its RMS level in every band. Too few samples are padded with silence.
    """
    size = round(FRAME_SECONDS * rate)
    window = np.blackman(size)
    frame = samples[:size] * window[: len(samples)]
    power = np.abs(rfft(frame, size)) ** 2 / (window @ window)
    bins = round(BAND_HZ * FRAME_SECONDS)
    bands = power[: len(power) // bins * bins].reshape(-1, bins).mean(axis=1)
    levels: Floats = 10 * np.log10(bands + 1e-20)
    return levels


def bandwidth(frames: Floats) -> int:
    """Return the highest frequency in Hz that holds sound, given (frames, bands) levels."""
    levels = np.percentile(frames, LEVEL_PERCENTILE, axis=0)
    loudest_above = np.maximum.accumulate(levels[::-1])[::-1]
    filled = int((loudest_above > EMPTY_DB).sum())
    # Noise above a filter's cutoff can be louder than EMPTY_DB, as after shaped dither.
    falls = levels[:-CUTOFF_BANDS] - loudest_above[CUTOFF_BANDS:]
    cutoffs = np.flatnonzero(falls[:filled] > CUTOFF_DB)
    if len(cutoffs) and cutoffs[-1] * BAND_HZ >= LOWEST_CUTOFF_HZ:
        filled = min(filled, int(cutoffs[-1]) + 1)
    return filled * BAND_HZ
