"""The one mechanism for all evidence other than sound: tracks that share a token attract.

A source votes for the folders in which its tokens are unusually common. It also enters the
similarity, as a sketch in which tracks with the same tokens point the same way.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus, Floats, Ints, Source
from ..similarity import TINY, blocks, unit_length

Sparse: TypeAlias = "csr_array[np.float32, tuple[int, int]]"

SKETCH_WIDTH = 24  # columns for each facet of sources; unrelated tracks then have a cosine of ±0.2
DOUBT = 0.5  # examples' worth of belief that a token is spread like the folders themselves
LEAST_SHARE = 1 / 32  # of a token's examples, for a folder to get its vote: bounds the work


def artist_source(corpus: Corpus) -> Source:
    rows = np.flatnonzero(corpus.artist >= 0)
    return Source("artist", "tags", rows, corpus.artist[rows], np.ones(len(rows), np.float32))


def incidence(source: Source, count: int) -> Sparse:
    """Return the (count, tokens) matrix of unit rows, in which rare tokens weigh most."""
    names, token = np.unique(source.tokens, return_inverse=True)
    where = source.rows.astype(np.int32), token.astype(np.int32)
    matrix = csr_array((source.weights.astype(np.float32), where), shape=(count, len(names)))
    holders = np.bincount(matrix.indices, minlength=len(names))
    rarity = np.log1p(count / np.maximum(holders, 1)) * (holders > 1)
    matrix.data *= rarity.astype(np.float32)[matrix.indices]
    length = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(length, TINY), np.diff(matrix.indptr))
    matrix.eliminate_zeros()
    return matrix


def leanings(matrix: Sparse, rows: Ints, folders: Ints, mass: Floats, share: Floats) -> Sparse:
    """Return (tokens, folders): the log of how much likelier a token makes a folder, if it does.

    `rows` are the examples, each with its folder and mass; `share` is each folder's of the mass.
    """
    filed = csr_array((mass, (folders, rows)), shape=(len(share), matrix.shape[0]))
    held = csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
    counts = csr_array((filed @ held).T)
    total = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    expected = share[counts.indices]
    lift = (counts.data + DOUBT * expected) / ((total + DOUBT) * expected)
    counts.data = np.log(np.maximum(lift, 1), dtype=np.float32) * (
        counts.data >= LEAST_SHARE * total
    )
    counts.eliminate_zeros()
    return counts


def sketch(
    sources: Sequence[Source], matrices: Sequence[Sparse], trust: Mapping[str, float], out: Floats
) -> None:
    """Fill (n, SKETCH_WIDTH) `out` with the sum of random directions of each row's tokens.

    Tokens are first drawn towards those that they occur with, so that two tracks attract even
    if they only share companions. Columns come out with a mean square of 1 at most.
    """
    most = max(trust[source.name] for source in sources)
    for salt, (source, matrix) in enumerate(zip(sources, matrices, strict=True)):
        tokens = np.random.default_rng(salt).standard_normal(
            (matrix.shape[1], SKETCH_WIDTH), np.float32
        )
        rows = matrix @ tokens
        present = rows.any(axis=1)
        if present.any():
            rows[present] -= rows[present].mean(axis=0)
            rows = matrix @ unit_length(matrix.T @ rows)
            out += unit_length(rows) * (trust[source.name] / max(most, TINY))
    for block in blocks(*out.shape):
        length = np.linalg.norm(out[block], axis=1, keepdims=True)
        out[block] *= np.sqrt(SKETCH_WIDTH) / np.maximum(length, 1)
