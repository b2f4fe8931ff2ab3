"""Sample-rate conversion as one matrix product.

A polyphase filter laid out as a matrix runs on BLAS, which is several times quicker than FFmpeg's
resampler and keeps no state between excerpts.
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .arrays import BATCH, Floats

# Zero crossings of the sinc on each side, and its Kaiser window's beta: flat to 0.8 of the new
# Nyquist frequency, with aliases 60 dB down there.
LOBES = 10
BETA = 6.0
# Output samples for each row of the product. Narrower rows leave BLAS idle.
LEAST_OUTPUTS = 32
# Bounds the matrix. Every common rate is exact within it, and odd ones are off by under 0.1%.
MOST_OUTPUTS = 640


def resample(samples: Floats, source_rate: int, target_rate: int) -> Floats:
    """Return mono `samples` at `target_rate`, with no delay."""
    if source_rate == target_rate or not len(samples):
        return samples
    matrix, step = _polyphase(source_rate, target_rate)
    span, outputs = matrix.shape
    reach = (span - step) // 2
    resampled = np.empty((-(-len(samples) // step), outputs), np.float32)
    batch = max(BATCH // span, 1)
    for row in range(0, len(resampled), batch):
        part = resampled[row : row + batch]
        first, last = row * step - reach, (row + len(part)) * step + reach
        inputs = samples[max(first, 0) : last]
        if len(inputs) < last - first:
            inputs = np.pad(inputs, (max(-first, 0), max(last - len(samples), 0)))
        np.matmul(sliding_window_view(inputs, span)[::step].copy(), matrix, out=part)
    return resampled.ravel()[: len(samples) * outputs // step]


@lru_cache(maxsize=16)
def _polyphase(source_rate: int, target_rate: int) -> tuple[Floats, int]:
    """Return the (inputs, outputs) filter matrix, and the inputs by which each row advances."""
    ratio = Fraction(source_rate, target_rate).limit_denominator(MOST_OUTPUTS)
    repeats = -(-LEAST_OUTPUTS // ratio.denominator)
    step, outputs = ratio.numerator * repeats, ratio.denominator * repeats
    stretch = max(float(ratio), 1.0)
    reach = int(np.ceil(LOBES * stretch))
    inputs = np.arange(-reach, step + reach)[:, None]
    lobes = (inputs - np.arange(outputs) * float(ratio)) / stretch
    inside = np.maximum(1 - (lobes / LOBES) ** 2, 0)
    taps = np.sinc(lobes) * np.i0(BETA * np.sqrt(inside)) * (inside > 0)
    return (taps / taps.sum(axis=0)).astype(np.float32), step
