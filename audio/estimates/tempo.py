"""Tempo: a small network scores every candidate by how the onsets repeat at its multiples.

It sees the style too, since whether a pulse is felt at half or double speed depends on that.
"""

import numpy as np
from scipy.fft import rfft

from ..arrays import Floats
from ..features import FRAME_RATE, onsets, repetition
from ..models import Models

# BPM, 0.8% apart: a bar's peak in the autocorrelation is about that wide.
CANDIDATES = np.geomspace(45, 230, 205, dtype=np.float32)
# Frames, five seconds: what still overlaps well within one excerpt.
LAGS = 256
# Beats at which repetition is read: subdivisions in two and three, then bars of each.
MULTIPLES = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 3 / 2, 2, 3, 4, 6, 8], np.float32)
# Cycles a beat at which the onsets' spectrum is read.
HARMONICS = np.array([1 / 4, 1 / 2, 1, 3 / 2, 2, 3, 4], np.float32)
SPECTRUM_SIZE = 2048
# Candidates over which probability is summed: the 4% within which two tempi are the same.
TOLERANCE = 7
# Bels. A held tone's onsets spread less than this, and any played music's much more.
STEADY = 0.004


def pulse_evidence(fine: Floats) -> Floats:
    """Return (curves, LAGS) autocorrelations of the onsets in `fine` mel levels."""
    # Rises in level favour the quiet notes between beats, and rises in amplitude the loud ones.
    in_level, in_amplitude = onsets(fine), onsets(np.exp(fine * np.float32(np.log(10) / 2)))
    return repetition(
        np.vstack([in_level, in_amplitude, in_level.sum(0), in_amplitude.sum(0)]), LAGS
    )


def candidate_features(correlations: Floats) -> Floats:
    """Return (CANDIDATES, features) from `pulse_evidence`."""
    beats = 60 * FRAME_RATE / CANDIDATES[:, None]
    taper = np.linspace(1, 0, LAGS, dtype=np.float32)
    spectrum = np.sqrt(np.maximum(2 * rfft(correlations * taper, SPECTRUM_SIZE).real - 1, 0))
    readings = (
        3 * _read(correlations, beats * MULTIPLES),
        _read(spectrum, SPECTRUM_SIZE * HARMONICS / beats) / 2,
        np.log2(CANDIDATES / 110)[:, None] * [2],
    )
    return np.hstack([values.reshape(len(CANDIDATES), -1) for values in readings], dtype=np.float32)


def _read(curves: Floats, places: Floats) -> Floats:
    """Return (*places.shape, curves) by linear interpolation, and zero past the end."""
    table = np.pad(curves.T, ((0, 2), (0, 0)))
    places = np.minimum(places, curves.shape[1])
    below = places.astype(int)
    share = (places % 1)[..., None]
    values: Floats = table[below] * (1 - share) + table[below + 1] * share
    return values


def estimate_tempo(fine: Floats, style: Floats, models: Models) -> float | None:
    """Return beats a minute, or None if nothing happens in the sound."""
    if onsets(fine).std(axis=1).max() < STEADY:
        return None
    return likeliest_tempo(pulse_evidence(fine), style, models)


def likeliest_tempo(correlations: Floats, style: Floats, models: Models) -> float:
    """Choose among the candidates, then find the exact tempo nearby."""
    hidden = models["tempo.candidate"](candidate_features(correlations))
    hidden += models["tempo.style"](style)
    scores = models["tempo.score"](models["tempo.dense"].rectified(np.maximum(hidden, 0)))[:, 0]
    chances = np.convolve(np.exp(scores - scores.max()), np.hanning(TOLERANCE + 2), "same")
    nearby = CANDIDATES[chances.argmax()] * np.linspace(0.98, 1.02, 161, dtype=np.float32)
    lags = (
        60
        * FRAME_RATE
        / nearby[:, None]
        * np.arange(1, int(LAGS * nearby[0] / 60 / FRAME_RATE) + 1)
    )
    return round(float(nearby[_read(correlations[-2:], lags).sum(axis=(1, 2)).argmax()]), 1)
