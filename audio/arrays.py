"""The array type of the analysis, and the few reductions that its families share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

# Keeps ratios and logarithms finite. Signals are levelled first, so this is far below any sound.
TINY = 1e-9
# Values worked on at once in a long signal: what stays in the processor's cache.
BATCH = 1 << 16


def joined(*parts: ArrayLike) -> NDArray[np.float32]:
    """Return numbers and arrays of any shape as one vector."""
    return np.concatenate([np.ravel(part) for part in parts], dtype=np.float32)


def unit(vectors: Floats) -> Floats:
    """Return the vectors along the last axis at length 1. Zero vectors stay zero."""
    lengths: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / (lengths[..., None] + TINY)


def quantiles(series: Floats, shares: ArrayLike) -> Floats:
    """Return (shares, columns) order statistics of (frames, columns). It beats np.quantile."""
    ranks = (np.asarray(shares) * (len(series) - 1)).astype(int)
    return np.sort(series.T)[..., ranks].T


def band_means(frequencies: Floats, edges: Floats) -> Floats:
    """Return the (bins, bands) matrix that averages the bins between successive `edges`."""
    inside = (frequencies[:, None] >= edges[:-1]) & (frequencies[:, None] < edges[1:])
    means: Floats = (inside / np.maximum(inside.sum(axis=0), 1)).astype(np.float32)
    return means
