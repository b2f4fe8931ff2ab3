"""Acoustic fingerprints, which find the same recording in different encodings.

A fingerprint has two halves, each a random projection of spectral peaks. The first covers the
track's opening and keeps its order in time, since every decoder reaches the opening exactly. The
second, called the rest, averages all the analysed sound, since seeks differ by a second or so
between formats. It tells apart tracks that open alike.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, flat_vector, unit_vectors
from .sampling import CONTIGUOUS_SECONDS

# Each half of a fingerprint has this many values.
OPENING_WIDTH = 48
REST_WIDTH = 48
WIDTH = OPENING_WIDTH + REST_WIDTH
# The opening is this many frames of the long spectrogram, pooled into overlapping time windows.
OPENING_FRAMES = 56
OPENING_WINDOWS = 6
# Only the bins up to 2.7 kHz are used, because even the lowest bit rates preserve them.
BINS = 512
# The spectral envelope is a moving average over this many bins (80 Hz). It is subtracted, because
# the tracks of an album share their envelope but not their partials.
ENVELOPE_BINS = 15

# Each pair gives the largest cosine distance of the openings and of the rests, if the other half
# agrees exactly. A long track, which is analysed in separate segments, gets more tolerance: seeks
# are inexact, and its duration is stronger evidence.
TOLERANCE_CONTIGUOUS = (0.12, 0.008)
TOLERANCE_SEGMENTED = (0.2, 0.06)
# The durations of two copies may differ by the larger of these, because of encoder padding and the
# error of an estimated duration.
DURATION_TOLERANCE_SECONDS = 1.0
DURATION_TOLERANCE_SHARE = 0.01
# If tags or a path already say that two files are one song, the openings and the rests may both
# differ by this much. That admits another rip, which may start up to half a second later.
TOLERANCE_WITH_EVIDENCE = (0.6, 0.015)
# The openings of a file and of its truncated copy are within this cosine distance. Different
# recordings were never closer than 0.05.
TOLERANCE_SAME_OPENING = 0.03
# Candidates are found by locality-sensitive hashing with this many tables and bits. Two openings
# with a cosine of 0.95 share a bucket in at least one table 99.8% of the time.
TABLES = 32
BITS = 16
# Each track is compared with this many tracks that follow it by duration in its bucket.
BUCKET_NEIGHBOURS = 4

Labels = NDArray[np.intp]


def fingerprint(long: Floats) -> Floats:
    """Return the WIDTH values of the fingerprint of a (frames, bins) long spectrogram."""
    magnitudes = long[:, :BINS]
    centres = np.linspace(0, OPENING_FRAMES, OPENING_WINDOWS + 2)[1:-1, None]
    pooling = np.maximum(1 - np.abs(np.arange(OPENING_FRAMES) - centres) / centres[0], 0)
    partials = _partials(pooling.astype(np.float32) @ magnitudes[:OPENING_FRAMES])
    # Partials that last through the whole opening count for less, so that two tracks do not match
    # merely because they share a key or a drone.
    opening = partials - 0.6 * partials.mean(axis=0)
    rest = _partials(magnitudes.mean(axis=0, keepdims=True))
    return flat_vector(
        _random_projection(opening, OPENING_WIDTH), _random_projection(rest, REST_WIDTH)
    )


def _partials(magnitudes: Floats) -> Floats:
    """Return compressed (rows, bins) magnitudes with their spectral envelope subtracted."""
    # Adding the mean reduces the weight of the faint bins, where codecs put their noise.
    compressed = np.sqrt(magnitudes + magnitudes.mean())
    box = np.full(ENVELOPE_BINS, 1 / ENVELOPE_BINS, np.float32)
    envelope = np.array([np.convolve(row, box, "valid") for row in compressed])
    partials: Floats = compressed[:, ENVELOPE_BINS // 2 : -(ENVELOPE_BINS // 2)] - envelope
    return partials


def _random_projection(values: Floats, width: int) -> Floats:
    """Reduce `values` to a unit vector of `width` numbers.

    A random projection roughly preserves angles (the Johnson–Lindenstrauss lemma).
    """
    return unit_vectors(values.ravel() @ _gaussian_matrix(values.size, width))


@cache
def _gaussian_matrix(inputs: int, outputs: int) -> Floats:
    # Unlike the newer generators, RandomState promises the same numbers in every release.
    return np.random.RandomState(inputs).standard_normal((inputs, outputs)).astype(np.float32)


def same_recordings(fingerprints: NDArray[Any], durations: NDArray[Any]) -> Labels:
    """Return (n,) labels that are equal for copies of one recording.

    `fingerprints` is (n, WIDTH) and `durations` (n,) in seconds. A row of zeros matches nothing.
    """
    # SciPy is slow to import, and no other function here needs it.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(durations)
    if count < 2:
        return np.arange(count)
    seconds = np.asarray(durations, float)
    openings, rests = _halves(fingerprints)
    links = []
    for first, second in _candidates(openings, seconds):
        close = same_length(seconds[first], seconds[second])
        first, second = first[close], second[close]
        distances = [1 - np.vecdot(part[first], part[second]) for part in (openings, rests)]
        same = _within_tolerance(np.column_stack(distances), seconds[second])
        links.append((first[same], second[same]))
    first, second = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def same_length(first: ArrayLike, second: ArrayLike) -> NDArray[np.bool_]:
    """Return whether durations in seconds are close enough to be those of one recording."""
    allowed = np.maximum(
        DURATION_TOLERANCE_SECONDS, DURATION_TOLERANCE_SHARE * np.minimum(first, second)
    )
    same: NDArray[np.bool_] = np.abs(np.subtract(first, second)) <= allowed
    return same


def confirms_same_recording(first: Floats, second: Floats, seconds: float) -> bool:
    """Return whether two fingerprints are close enough, given other evidence of one recording.

    The other evidence is equal tags or an equal path, and `seconds` is the duration.
    """
    distances = _distances(first, second)
    close_enough = (distances <= TOLERANCE_WITH_EVIDENCE).all()
    return bool(close_enough or _within_tolerance(distances, np.array([seconds]))[0])


def same_opening(first: Floats, second: Floats) -> bool:
    """Return whether two fingerprints begin with the same sound, whatever follows it."""
    return bool(_distances(first, second)[0, 0] <= TOLERANCE_SAME_OPENING)


def _halves(fingerprints: NDArray[Any]) -> list[Floats]:
    """Split (n, WIDTH) fingerprints into the unit vectors of their openings and their rests."""
    return list(map(unit_vectors, np.hsplit(np.asarray(fingerprints, np.float32), [OPENING_WIDTH])))


def _distances(first: Floats, second: Floats) -> Floats:
    """Return the (1, 2) cosine distances between two openings and between two rests."""
    return np.array([[1 - one @ other for one, other in _halves(np.stack([first, second]))]])


def _within_tolerance(distances: Floats, seconds: Floats) -> NDArray[np.bool_]:
    """Return which (n, 2) distances are those of copies, for tracks of these (n,) durations."""
    tolerance = np.where(
        seconds[:, None] > CONTIGUOUS_SECONDS, TOLERANCE_SEGMENTED, TOLERANCE_CONTIGUOUS
    )
    within: NDArray[np.bool_] = (distances / tolerance).sum(axis=1) <= 1
    return within


def _candidates(openings: Floats, seconds: Floats) -> Iterator[tuple[Labels, Labels]]:
    """Yield batches of index pairs whose openings share a hash bucket, the shorter track first.

    Two openings share a bucket if they lie on the same side of each of BITS random planes.
    """
    by_duration = np.argsort(seconds, kind="stable")
    ordered = openings[by_duration]
    for planes in np.hsplit(_gaussian_matrix(OPENING_WIDTH, TABLES * BITS), TABLES):
        buckets = (ordered @ planes > 0) @ (1 << np.arange(BITS))
        order = np.argsort(buckets, kind="stable")
        buckets, tracks = buckets[order], by_duration[order]
        for gap in range(1, BUCKET_NEIGHBOURS + 1):
            shared = buckets[gap:] == buckets[:-gap]
            yield tracks[:-gap][shared], tracks[gap:][shared]
