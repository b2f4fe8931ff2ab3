"""The array type of the analysis, and the small array operations that several facets use."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

# This is added to keep ratios and logarithms finite. Signals are normalised to one level first, so
# it is far below any sound.
EPSILON = 1e-9
# A long signal is processed this many values at a time, so that they stay in the CPU cache.
BATCH_VALUES = 1 << 16


def flat_vector(*parts: ArrayLike) -> NDArray[np.float32]:
    """Flatten numbers and arrays of any shape, and concatenate them into one vector."""
    return np.concatenate([np.ravel(part) for part in parts], dtype=np.float32)


def unit_vectors(vectors: Floats) -> Floats:
    """Scale the vectors along the last axis to length 1. Zero vectors stay zero."""
    lengths: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / (lengths[..., None] + EPSILON)


def quantiles(series: Floats, shares: ArrayLike) -> Floats:
    """Return the (shares, columns) quantiles of each column of a (frames, columns) array.

    It does not interpolate between values, and is faster than np.quantile.
    """
    ranks = (np.asarray(shares) * (len(series) - 1)).astype(int)
    return np.sort(series.T)[..., ranks].T


def band_means(frequencies: Floats, edges: Floats) -> Floats:
    """Return the (bins, bands) matrix that averages the bins between successive `edges`."""
    inside = (frequencies[:, None] >= edges[:-1]) & (frequencies[:, None] < edges[1:])
    means: Floats = (inside / np.maximum(inside.sum(axis=0), 1)).astype(np.float32)
    return means
