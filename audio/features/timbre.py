"""The timbre facet: statistics of the MFCCs, and how tonal or noisy each octave is."""

import numpy as np
from scipy.fft import dct

from ..arrays import EPSILON, Floats, band_means, flat_vector, unit_vectors
from ..filterbanks import COARSE_BANDS
from .spectrograms import LONG_FREQUENCIES, Spectra

CEPSTRA = 20
# Correlations are taken among this many coefficients only, because higher ones depend more on the
# notes than on the instruments.
CORRELATED_CEPSTRA = 12
COSINES = dct(np.eye(COARSE_BANDS, dtype=np.float32), norm="ortho")[:, :CEPSTRA]
OCTAVES = band_means(LONG_FREQUENCIES, np.array([30, 170, 340, 680, 1360, 2720, 5500.0]))
# Codecs discard detail below this magnitude of a long frame, about 65 dB under its peaks.
MAGNITUDE_FLOOR = 0.05


def cepstra(spectra: Spectra) -> Floats:
    """Return (frames, CEPSTRA) mel-frequency cepstral coefficients of levels in decibels."""
    return spectra.coarse @ (10 * COSINES)


def timbre(spectra: Spectra) -> Floats:
    """Return the raw timbre features: statistics of the MFCCs, then each octave's tonalness."""
    series = cepstra(spectra).T.copy()
    mean = series.mean(axis=1)
    series -= mean[:, None]
    directions = unit_vectors(series[:CORRELATED_CEPSTRA])
    correlations = (directions @ directions.T)[np.triu_indices(CORRELATED_CEPSTRA, 1)]
    changes = [np.abs(series[:, lag:] - series[:, :-lag]).mean(axis=1) for lag in (1, 8)]
    spreads = np.log(flat_vector(series.std(axis=1), *changes) + 0.1)
    return flat_vector(mean, spreads, correlations, _tonalness(spectra.long))


def _tonalness(long: Floats) -> Floats:
    """Return each octave's spectral contrast, the depth of its partials and how long they last."""
    floored = long + MAGNITUDE_FLOOR
    levels = np.log(floored)
    contrast = np.log(floored @ OCTAVES) - levels @ OCTAVES
    # Partials show as a ripple across neighbouring bins, which lasts while notes are held.
    ripple = np.zeros_like(levels)
    np.subtract(levels[:, 2:], levels[:, :-2], out=ripple[:, 1:-1])
    depth = np.square(ripple).mean(axis=0) @ OCTAVES + EPSILON
    steadiness = [
        np.einsum("fb,fb->b", ripple[lag:], ripple[:-lag]) @ OCTAVES / (len(ripple) * depth)
        for lag in (1, 2, 5, 15)
    ]
    return flat_vector(contrast.mean(axis=0), contrast.std(axis=0), np.sqrt(depth), *steadiness)
