"""The rhythm facet: how often and how regularly onsets occur in each frequency range."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from ..arrays import EPSILON, Floats, band_means, flat_vector, quantiles
from ..filterbanks import FINE_BANDS
from .dynamics import register_levels
from .spectrograms import FRAME_RATE, Spectra

# Onsets are measured in four bands, which meet at about 160, 780 and 3,000 Hz.
ONSET_BANDS = band_means(np.arange(FINE_BANDS, dtype=float), np.array([0, 5.0, 25, 66, FINE_BANDS]))
# These are the edges in Hz of the modulation bands, from a slow swell to a drum roll.
MODULATIONS = np.geomspace(0.25, FRAME_RATE / 2, 13)
# The autocorrelation covers this many frames, which is four seconds or one bar at 60 BPM.
LONGEST_LAG = 200
# The mean over this many frames (a third of a second) is subtracted from the onset strengths, which
# leaves the accents.
LOCAL_MEAN_FRAMES = 17
# The highest autocorrelation is taken in each of these ranges of lags, in frames. They run from
# subdivisions of a beat to a bar.
LAG_RANGES = ((4, 14), (14, 28), (28, 56), (56, 112), (112, LONGEST_LAG))


def onset_strengths(fine: Floats) -> Floats:
    """Return (bands, frames) onset strengths: the increases in (frames, bands) fine mel levels."""
    rises = fine[2:] - fine[:-2]
    strengths: Floats = (np.maximum(rises, 0, out=rises) @ ONSET_BANDS).T.copy()
    return strengths


def onset_autocorrelation(strengths: Floats, lags: int = LONGEST_LAG) -> Floats:
    """Return the (bands, lags) autocorrelation of (bands, frames) onset strengths.

    The local mean is subtracted first, and the result is 1 at lag 0.
    """
    window = np.hanning(LOCAL_MEAN_FRAMES + 2).astype(np.float32)
    local_mean = [np.convolve(band, window / window.sum(), "same") for band in strengths]
    frames = strengths.shape[1]
    size = next_fast_len(frames + lags, real=True)
    products = irfft(np.abs(rfft(strengths - local_mean, size)) ** 2, size)[:, :lags]
    correlations: Floats = products / (products[:, :1] + EPSILON)
    correlations *= frames / (frames - np.arange(lags, dtype=np.float32))
    return correlations


def rhythm(spectra: Spectra, strengths: Floats) -> Floats:
    """Return the raw rhythm features, given the spectra and their onset strengths.

    They are each register's modulation spectrum, followed by statistics of the onsets.
    """
    levels = register_levels(spectra).T
    size = next_fast_len(levels.shape[1], real=True)
    power = np.abs(rfft(levels - levels.mean(axis=1, keepdims=True), size)) ** 2 / levels.size
    modulation = power @ band_means(np.fft.rfftfreq(size, 1 / FRAME_RATE), MODULATIONS)
    correlations = onset_autocorrelation(strengths)
    ranges = [correlations[:, low:high] for low, high in LAG_RANGES]
    centred = strengths - strengths.mean(axis=1, keepdims=True)
    spread = centred.std(axis=1, keepdims=True) + EPSILON
    band_correlations = (centred / spread) @ (centred / spread).T / centred.shape[1]
    return flat_vector(
        np.log(modulation + 1e-5),
        np.log(flat_vector(spread, quantiles(strengths.T, (0.1, 0.5, 0.9, 0.99))) + 0.01),
        band_correlations[np.triu_indices(len(band_correlations), 1)],
        [lags.max(axis=1) for lags in ranges],
        [np.log(lags.std(axis=1) + 0.01) for lags in ranges],
    )
