"""Timbre: the colour of the sound, how it moves, and how tonal or noisy each octave is."""

import numpy as np
from scipy.fft import dct

from ..arrays import TINY, Floats, band_means, joined, unit
from ..filterbanks import COARSE_BANDS
from .spectrograms import LONG_FREQUENCIES, Spectra

CEPSTRA = 20
# Cepstra whose correlations are kept: higher ones follow the notes more than the instruments.
CORRELATED = 12
COSINES = dct(np.eye(COARSE_BANDS, dtype=np.float32), norm="ortho")[:, :CEPSTRA]
OCTAVES = band_means(LONG_FREQUENCIES, np.array([30, 170, 340, 680, 1360, 2720, 5500.0]))
# A long frame's magnitude, about 65 dB under its peaks, below which codecs discard detail.
MAGNITUDE_FLOOR = 0.05


def cepstra(spectra: Spectra) -> Floats:
    """Return (frames, CEPSTRA) mel-frequency cepstral coefficients of levels in decibels."""
    return spectra.coarse @ (10 * COSINES)


def timbre(spectra: Spectra) -> Floats:
    """Return statistics of the cepstra, then each octave's contrast and steadiness."""
    series = cepstra(spectra).T.copy()
    mean = series.mean(axis=1)
    series -= mean[:, None]
    directions = unit(series[:CORRELATED])
    correlations = (directions @ directions.T)[np.triu_indices(CORRELATED, 1)]
    changes = [np.abs(series[:, lag:] - series[:, :-lag]).mean(axis=1) for lag in (1, 8)]
    spreads = np.log(joined(series.std(axis=1), *changes) + 0.1)
    return joined(mean, spreads, correlations, _tonalness(spectra.long))


def _tonalness(long: Floats) -> Floats:
    floored = long + MAGNITUDE_FLOOR
    levels = np.log(floored)
    contrast = np.log(floored @ OCTAVES) - levels @ OCTAVES
    # The ripple across neighbouring bins is the partials; it lasts while notes are held.
    ripple = np.zeros_like(levels)
    np.subtract(levels[:, 2:], levels[:, :-2], out=ripple[:, 1:-1])
    depth = np.square(ripple).mean(axis=0) @ OCTAVES + TINY
    steadiness = [
        np.einsum("fb,fb->b", ripple[lag:], ripple[:-lag]) @ OCTAVES / (len(ripple) * depth)
        for lag in (1, 2, 5, 15)
    ]
    return joined(contrast.mean(axis=0), contrast.std(axis=0), np.sqrt(depth), *steadiness)
