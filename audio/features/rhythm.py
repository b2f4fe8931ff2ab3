"""Rhythm: how often and how regularly things happen, in the bass, the middle and the treble."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from ..arrays import TINY, Floats, band_means, joined, quantiles
from ..filterbanks import FINE_BANDS
from .dynamics import register_levels
from .spectrograms import FRAME_RATE, Spectra

# Fine mel bands at which the onset bands meet: about 160, 780 and 3,000 Hz.
ONSET_BANDS = band_means(np.arange(FINE_BANDS, dtype=float), np.array([0, 5.0, 25, 66, FINE_BANDS]))
# Hz, from the swell of a phrase to a drum roll.
MODULATIONS = np.geomspace(0.25, FRAME_RATE / 2, 13)
# Frames, four seconds: a bar at 60 BPM.
LONGEST_LAG = 200
# Frames, a third of a second, whose mean is taken from the onsets to leave the accents.
CONTEXT = 17
# Lags in frames between which the strongest repetition is sought: tatum, beat and bar.
LAG_RANGES = ((4, 14), (14, 28), (28, 56), (56, 112), (112, LONGEST_LAG))


def onsets(fine: Floats) -> Floats:
    """Return (bands, frames) rises in the fine mel levels."""
    rises = fine[2:] - fine[:-2]
    strengths: Floats = (np.maximum(rises, 0, out=rises) @ ONSET_BANDS).T.copy()
    return strengths


def repetition(strengths: Floats, lags: int = LONGEST_LAG) -> Floats:
    """Return the (bands, lags) autocorrelation of the accents among onsets, 1 at lag 0."""
    window = np.hanning(CONTEXT + 2).astype(np.float32)
    context = [np.convolve(band, window / window.sum(), "same") for band in strengths]
    frames = strengths.shape[1]
    size = next_fast_len(frames + lags, real=True)
    products = irfft(np.abs(rfft(strengths - context, size)) ** 2, size)[:, :lags]
    correlations: Floats = products / (products[:, :1] + TINY)
    correlations *= frames / (frames - np.arange(lags, dtype=np.float32))
    return correlations


def rhythm(spectra: Spectra, strengths: Floats) -> Floats:
    """Return each register's modulation spectrum, then statistics of the onsets."""
    levels = register_levels(spectra).T
    size = next_fast_len(levels.shape[1], real=True)
    swings = np.abs(rfft(levels - levels.mean(axis=1, keepdims=True), size)) ** 2 / levels.size
    modulation = swings @ band_means(np.fft.rfftfreq(size, 1 / FRAME_RATE), MODULATIONS)
    correlations = repetition(strengths)
    ranges = [correlations[:, low:high] for low, high in LAG_RANGES]
    centred = strengths - strengths.mean(axis=1, keepdims=True)
    spread = centred.std(axis=1, keepdims=True) + TINY
    together = (centred / spread) @ (centred / spread).T / centred.shape[1]
    return joined(
        np.log(modulation + 1e-5),
        np.log(joined(spread, quantiles(strengths.T, (0.1, 0.5, 0.9, 0.99))) + 0.01),
        together[np.triu_indices(len(together), 1)],
        [lags.max(axis=1) for lags in ranges],
        [np.log(lags.std(axis=1) + 0.01) for lags in ranges],
    )
