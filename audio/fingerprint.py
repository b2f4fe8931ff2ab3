"""A sketch of the very notes of a recording, which other encodings of it share."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, joined, unit
from .sampling import UNBROKEN

# The opening is sketched moment by moment, since every decoder reaches it exactly. The rest is
# sketched as a whole, since seeks differ by a second or so, and tells apart tracks that open alike.
OPENING_WIDTH = 48
REST_WIDTH = 48
WIDTH = OPENING_WIDTH + REST_WIDTH
# Long frames in the opening, and the overlapping moments into which they are pooled.
OPENING_FRAMES = 56
MOMENTS = 6
# Bins up to 2.7 kHz, which the lowest bit rates still encode as they are.
BINS = 512
# Bins, 80 Hz, whose mean is the envelope: albums share that, but not the partials above it.
ENVELOPE_BINS = 15

# The cosine distance that either sketch may show if the other agrees exactly: the opening's, then
# the rest's. A track heard in stretches gets more room, and its length says more of what it is.
ROOM_UNBROKEN = (0.12, 0.008)
ROOM_IN_STRETCHES = (0.2, 0.06)
# Copies differ in length by encoder padding, and by the error of an estimated duration.
SAME_SECONDS = 1.0
SAME_SHARE = 0.01
# Where tags or a path already say that two files are one song, the opening may differ this much if
# the rest agrees this well, as in another rip that starts up to half a second later.
ROOM_NOMINATED = (0.6, 0.015)
# A file and a part of it open alike to within this. Other recordings were never nearer than 0.05.
ROOM_SAME_OPENING = 0.03
# Openings at a cosine of 0.95 agree on all the bits of one table or more 99.8% of the time.
TABLES = 32
BITS = 16
# Tracks compared with each one in its bucket, nearest in duration first.
REACH = 4

Labels = NDArray[np.intp]


def fingerprint(long: Floats) -> Floats:
    """Return WIDTH values for a (frames, bins) magnitude spectrogram of long frames."""
    magnitudes = long[:, :BINS]
    centres = np.linspace(0, OPENING_FRAMES, MOMENTS + 2)[1:-1, None]
    pooling = np.maximum(1 - np.abs(np.arange(OPENING_FRAMES) - centres) / centres[0], 0)
    partials = _partials(pooling.astype(np.float32) @ magnitudes[:OPENING_FRAMES])
    # What lasts through the opening counts for less, so that one key or drone is not enough.
    opening = partials - 0.6 * partials.mean(axis=0)
    rest = _partials(magnitudes.mean(axis=0, keepdims=True))
    return joined(_sketch(opening, OPENING_WIDTH), _sketch(rest, REST_WIDTH))


def _partials(magnitudes: Floats) -> Floats:
    # The floor keeps the faint bins, where codecs put their noise, from counting much.
    compressed = np.sqrt(magnitudes + magnitudes.mean())
    box = np.full(ENVELOPE_BINS, 1 / ENVELOPE_BINS, np.float32)
    envelope = np.array([np.convolve(row, box, "valid") for row in compressed])
    partials: Floats = compressed[:, ENVELOPE_BINS // 2 : -(ENVELOPE_BINS // 2)] - envelope
    return partials


def _sketch(values: Floats, width: int) -> Floats:
    """Project at random, which keeps angles (Johnson and Lindenstrauss), to length 1."""
    return unit(values.ravel() @ _projection(values.size, width))


@cache
def _projection(inputs: int, outputs: int) -> Floats:
    # Unlike the newer generators, RandomState promises the same numbers in every release.
    return np.random.RandomState(inputs).standard_normal((inputs, outputs)).astype(np.float32)


def same_recordings(fingerprints: NDArray[Any], durations: NDArray[Any]) -> Labels:
    """Return (n,) labels that are equal for copies of one recording.

    `fingerprints` is (n, WIDTH) and `durations` (n,) in seconds. A row of zeros matches nothing.
    """
    from scipy.sparse import coo_array  # Only the search pays for these imports.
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
        same = _within_room(np.column_stack(distances), seconds[second])
        links.append((first[same], second[same]))
    first, second = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def same_length(first: ArrayLike, second: ArrayLike) -> NDArray[np.bool_]:
    """Say whether durations in seconds are close enough to be those of one recording."""
    allowed = np.maximum(SAME_SECONDS, SAME_SHARE * np.minimum(first, second))
    same: NDArray[np.bool_] = np.abs(np.subtract(first, second)) <= allowed
    return same


def confirms(first: Floats, second: Floats, seconds: float) -> bool:
    """Say whether two fingerprints bear out other evidence that they are of one recording."""
    distances = _distances(first, second)
    nominated = (distances <= ROOM_NOMINATED).all()
    return bool(nominated or _within_room(distances, np.array([seconds]))[0])


def same_opening(first: Floats, second: Floats) -> bool:
    return bool(_distances(first, second)[0, 0] <= ROOM_SAME_OPENING)


def _halves(fingerprints: NDArray[Any]) -> list[Floats]:
    """Split (n, WIDTH) fingerprints into the unit vectors of their openings and their rests."""
    return list(map(unit, np.hsplit(np.asarray(fingerprints, np.float32), [OPENING_WIDTH])))


def _distances(first: Floats, second: Floats) -> Floats:
    """Return the (1, 2) cosine distances between two openings and between two rests."""
    return np.array([[1 - one @ other for one, other in _halves(np.stack([first, second]))]])


def _within_room(distances: Floats, seconds: Floats) -> NDArray[np.bool_]:
    """Say which (n, 2) distances are those of copies, for tracks of these (n,) lengths."""
    room = np.where(seconds[:, None] > UNBROKEN, ROOM_IN_STRETCHES, ROOM_UNBROKEN)
    within: NDArray[np.bool_] = (distances / room).sum(axis=1) <= 1
    return within


def _candidates(openings: Floats, seconds: Floats) -> Iterator[tuple[Labels, Labels]]:
    """Yield pairs, the shorter track first, that lie on the same side of BITS random planes."""
    by_duration = np.argsort(seconds, kind="stable")
    ordered = openings[by_duration]
    for planes in np.hsplit(_projection(OPENING_WIDTH, TABLES * BITS), TABLES):
        buckets = (ordered @ planes > 0) @ (1 << np.arange(BITS))
        order = np.argsort(buckets, kind="stable")
        buckets, tracks = buckets[order], by_duration[order]
        for gap in range(1, REACH + 1):
            shared = buckets[gap:] == buckets[:-gap]
            yield tracks[:-gap][shared], tracks[gap:][shared]
