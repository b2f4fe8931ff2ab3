"""Wavelet texture: the shape of the Daubechies coefficients' histogram in each octave."""

from dataclasses import dataclass

import numpy as np
import pywt

from ..arrays import TINY, Floats, joined
from ..resampling import resample
from ..sampling import RATE

WAVELET = pywt.Wavelet("db8")
# Below the top octave, four splits give the k-means paper's subbands 3 to 7.
SPLITS = 4
# Stretches, of about 50 ms in a 30 s signal, whose levels are compared between octaves.
STRETCH = 32


@dataclass(frozen=True)
class Subband:
    """One octave's histogram, by its moments and its energy, which is the mean magnitude."""

    mean: float
    variance: float
    skewness: float
    kurtosis: float
    energy: float
    envelope: Floats


def subbands(signal: Floats) -> list[Subband]:
    """Return the octaves 2756-5513, 1378-2756, 689-1378, 345-689 and 0-345 Hz of `signal`."""
    # The paper discards its top subbands, so a plain halving stands in for the costliest split.
    halved = resample(signal, RATE, RATE // 2)
    whole = len(halved) // (STRETCH << SPLITS)
    octaves = pywt.wavedec(halved[: whole * (STRETCH << SPLITS)], WAVELET, "periodization", SPLITS)
    return [_subband(coefficients, whole) for coefficients in reversed(octaves)]


def _subband(coefficients: Floats, stretches: int) -> Subband:
    count = len(coefficients)
    mean = float(coefficients.mean())
    centred = coefficients - mean
    squares = centred * centred
    variance = float(squares.mean())
    envelope = np.abs(coefficients).reshape(stretches, -1).mean(axis=1)
    return Subband(
        mean=mean,
        variance=variance,
        skewness=float(squares @ centred) / count / (variance + TINY) ** 1.5,
        kurtosis=float(squares @ squares) / count / (variance + TINY) ** 2,
        energy=float(envelope.mean()),
        envelope=envelope,
    )


def wavelet_texture(octaves: list[Subband]) -> Floats:
    """Return each octave's level, peakedness and unrest, and how the octaves move together."""
    levels = np.log(np.array([octave.envelope for octave in octaves]) + 1e-3)
    covariance = np.cov(levels)
    spread = np.sqrt(covariance.diagonal()) + TINY
    shapes = [
        (
            octave.energy + 1e-3,
            (octave.variance + TINY) / (octave.energy**2 + TINY),
            octave.kurtosis + 1,
        )
        for octave in octaves
    ]
    return joined(
        np.log(joined(shapes, spread + 0.01, np.abs(np.diff(levels)).mean(axis=1) + 0.01)),
        (covariance / np.outer(spread, spread))[np.triu_indices(len(octaves), 1)],
    )
