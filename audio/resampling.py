"""Sample-rate conversion as one matrix product.

A polyphase filter laid out as a matrix runs on BLAS, which is several times quicker than FFmpeg's
resampler and keeps no state between excerpts.
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .arrays import BATCH_VALUES, Floats

# The sinc has this many zero crossings on each side, under a Kaiser window with this beta. The
# response is flat up to 0.8 of the new Nyquist frequency, where aliases are 60 dB down.
LOBES = 10
BETA = 6.0
# Each row of the product gives at least this many samples, as BLAS is slow on narrower rows.
MIN_OUTPUTS = 32
# This many samples in a row bound the size of the matrix. Every common rate is converted exactly
# within the bound, and unusual ones are off by under 0.1%.
MAX_OUTPUTS = 640


def resample(samples: Floats, old_rate: int, new_rate: int) -> Floats:
    """Convert mono `samples` from one rate in Hz to another, without shifting them in time."""
    if old_rate == new_rate or not len(samples):
        return samples
    matrix, step = _polyphase(old_rate, new_rate)
    span, outputs = matrix.shape
    margin = (span - step) // 2
    resampled = np.empty((-(-len(samples) // step), outputs), np.float32)
    batch = max(BATCH_VALUES // span, 1)
    for row in range(0, len(resampled), batch):
        part = resampled[row : row + batch]
        first, last = row * step - margin, (row + len(part)) * step + margin
        inputs = samples[max(first, 0) : last]
        if len(inputs) < last - first:
            inputs = np.pad(inputs, (max(-first, 0), max(last - len(samples), 0)))
        np.matmul(sliding_window_view(inputs, span)[::step].copy(), matrix, out=part)
    return resampled.ravel()[: len(samples) * outputs // step]


@lru_cache(maxsize=16)
def _polyphase(old_rate: int, new_rate: int) -> tuple[Floats, int]:
    """Return the (inputs, outputs) filter matrix, and the inputs by which each row advances."""
    ratio = Fraction(old_rate, new_rate).limit_denominator(MAX_OUTPUTS)
    repeats = -(-MIN_OUTPUTS // ratio.denominator)
    step, outputs = ratio.numerator * repeats, ratio.denominator * repeats
    stretch = max(float(ratio), 1.0)
    margin = int(np.ceil(LOBES * stretch))
    inputs = np.arange(-margin, step + margin)[:, None]
    lobes = (inputs - np.arange(outputs) * float(ratio)) / stretch
    inside = np.maximum(1 - (lobes / LOBES) ** 2, 0)
    taps = np.sinc(lobes) * np.i0(BETA * np.sqrt(inside)) * (inside > 0)
    return (taps / taps.sum(axis=0)).astype(np.float32), step
