"""The two Fourier transforms that every family shares."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from ..arrays import BATCH, TINY, Floats
from ..filterbanks import FRAME, filter_banks
from ..sampling import RATE

# Short frames, 50 a second, follow attacks.
HOP = 441
FRAME_RATE = RATE / HOP
# Long frames, 10 a second with bins of 5.4 Hz, tell semitones apart from 90 Hz up.
LONG_FRAME = 4096
LONG_HOP = 5 * HOP
LONG_BINS = 1024
FREQUENCIES = np.fft.rfftfreq(FRAME, 1 / RATE).astype(np.float32)
LONG_FREQUENCIES = np.fft.rfftfreq(LONG_FRAME, 1 / RATE)[:LONG_BINS].astype(np.float32)
# Every signal is brought to this RMS, -20 dB, so that nothing depends on gain.
LEVEL = 0.1
# Mel power, some 55 dB under a levelled track's loud bands, below which codecs discard detail.
FLOOR = 1e-4
# Seconds to which a shorter sound is looped, so that the slowest modulations are defined.
SHORTEST = 6


@dataclass(frozen=True)
class Spectra:
    """A levelled signal, and its spectrograms as (frames, bins or bands).

    `fine` and `coarse` are mel levels in bels above FLOOR; `power` is the latter before the log.
    """

    signal: Floats
    short: Floats
    long: Floats
    power: Floats
    fine: Floats
    coarse: Floats


def levelled(samples: Floats) -> Floats:
    """Return `samples` with no offset and an RMS of LEVEL."""
    centred: Floats = samples - samples.mean()
    centred *= LEVEL / (np.sqrt(centred @ centred / len(centred)) + TINY)
    return centred


def transform(samples: Floats) -> Spectra:
    """Return the spectra of mono `samples` at RATE."""
    signal = levelled(samples)
    if len(signal) < SHORTEST * RATE:
        signal = np.resize(signal, SHORTEST * RATE)
    short = _magnitudes(signal, FRAME, HOP, len(FREQUENCIES))
    long = _magnitudes(signal, LONG_FRAME, LONG_HOP, LONG_BINS)
    banks = filter_banks()
    squared = np.square(short[:, : len(banks.fine)])
    power = squared @ banks.coarse
    return Spectra(signal, short, long, power, bels(squared @ banks.fine), bels(power))


def bels(power: Floats) -> Floats:
    """Return mel power as levels above FLOOR."""
    levels: Floats = np.log(power * (1 / FLOOR) + 1)
    levels *= 1 / np.log(np.float32(10))
    return levels


def _magnitudes(signal: Floats, frame: int, hop: int, bins: int) -> Floats:
    frames = sliding_window_view(signal, frame)[::hop]
    magnitudes = np.empty((len(frames), bins), np.float32)
    batch = BATCH // frame
    for start in range(0, len(frames), batch):
        spectrum = rfft(frames[start : start + batch] * _hann(frame))
        np.abs(spectrum[:, :bins], out=magnitudes[start : start + batch])
    return magnitudes


@cache
def _hann(frame: int) -> Floats:
    return np.hanning(frame + 1)[:-1].astype(np.float32)
