"""Estimating the tempo: a small network scores each candidate by how the onsets repeat.

The network also gets the style vector, since the style decides whether listeners feel a beat at
half or at double speed.
"""

import numpy as np
from scipy.fft import rfft

from ..arrays import Floats
from ..features import FRAME_RATE, onset_autocorrelation, onset_strengths
from ..models import Models

# The candidate tempos in BPM are 0.8% apart, about the width of a bar's autocorrelation peak.
CANDIDATES = np.geomspace(45, 230, 205, dtype=np.float32)
# The autocorrelation covers this many frames (five seconds), which still fits well in one excerpt.
LAGS = 256
# The autocorrelation is read at these lags in beats: subdivisions into two and three, then bars.
MULTIPLES = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 3 / 2, 2, 3, 4, 6, 8], np.float32)
# The spectrum of the onsets is read at these frequencies, in cycles per beat.
HARMONICS = np.array([1 / 4, 1 / 2, 1, 3 / 2, 2, 3, 4], np.float32)
SPECTRUM_SIZE = 2048
# Probability is summed over this many neighbouring candidates, which covers the 4% within which two
# tempos count as the same.
SMOOTHED_CANDIDATES = 7
# The onset strengths of a held tone vary by less than this many bels, and those of music by much
# more.
MIN_ONSET_SPREAD = 0.004


def tempo_autocorrelations(fine: Floats) -> Floats:
    """Return (curves, LAGS) autocorrelations of the onsets in `fine` mel levels."""
    # Rises in level favour the quiet notes between beats, and rises in amplitude the loud ones.
    in_level, in_amplitude = (
        onset_strengths(fine),
        onset_strengths(np.exp(fine * np.float32(np.log(10) / 2))),
    )
    return onset_autocorrelation(
        np.vstack([in_level, in_amplitude, in_level.sum(0), in_amplitude.sum(0)]), LAGS
    )


def candidate_features(correlations: Floats) -> Floats:
    """Return the network's (CANDIDATES, features) input, given `tempo_autocorrelations`."""
    beats = 60 * FRAME_RATE / CANDIDATES[:, None]
    taper = np.linspace(1, 0, LAGS, dtype=np.float32)
    spectrum = np.sqrt(np.maximum(2 * rfft(correlations * taper, SPECTRUM_SIZE).real - 1, 0))
    readings = (
        3 * _interpolate(correlations, beats * MULTIPLES),
        _interpolate(spectrum, SPECTRUM_SIZE * HARMONICS / beats) / 2,
        np.log2(CANDIDATES / 110)[:, None] * [2],
    )
    return np.hstack([values.reshape(len(CANDIDATES), -1) for values in readings], dtype=np.float32)


def _interpolate(curves: Floats, positions: Floats) -> Floats:
    """Read each curve at fractional `positions` by linear interpolation, with zero past its end.

    The result has the shape (*positions.shape, curves).
    """
    table = np.pad(curves.T, ((0, 2), (0, 0)))
    positions = np.minimum(positions, curves.shape[1])
    below = positions.astype(int)
    share = (positions % 1)[..., None]
    values: Floats = table[below] * (1 - share) + table[below + 1] * share
    return values


def estimate_tempo(fine: Floats, style: Floats, models: Models) -> float | None:
    """Return the tempo in BPM from fine mel levels and the style vector, or None without onsets."""
    if onset_strengths(fine).std(axis=1).max() < MIN_ONSET_SPREAD:
        return None
    return likeliest_tempo(tempo_autocorrelations(fine), style, models)


def likeliest_tempo(correlations: Floats, style: Floats, models: Models) -> float:
    """Return the best candidate in BPM, refined to the autocorrelation's peak within 2% of it."""
    hidden = models["tempo.candidate"](candidate_features(correlations))
    hidden += models["tempo.style"](style)
    scores = models["tempo.score"](models["tempo.dense"].rectified(np.maximum(hidden, 0)))[:, 0]
    weights = np.convolve(
        np.exp(scores - scores.max()), np.hanning(SMOOTHED_CANDIDATES + 2), "same"
    )
    nearby = CANDIDATES[weights.argmax()] * np.linspace(0.98, 1.02, 161, dtype=np.float32)
    lags = (
        60
        * FRAME_RATE
        / nearby[:, None]
        * np.arange(1, int(LAGS * nearby[0] / 60 / FRAME_RATE) + 1)
    )
    return round(float(nearby[_interpolate(correlations[-2:], lags).sum(axis=(1, 2)).argmax()]), 1)
