"""Finding the pairs of tracks whose stored features are so alike that they may be copies.

A copy that starts a few seconds earlier or later has another opening, so its fingerprint does not
match. Its style and the average of its partials hardly change.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, unit_vectors
from .fingerprint import OPENING_WIDTH
from .sampling import MAX_SHIFT_SECONDS

# Likeness is the mean of two cosines. More than 19 of 20 shifted copies are above the first of
# these, and about two in a million other pairs. Nearly every copy is above the second.
LIKELY = 0.92
POSSIBLE = 0.75
# Of the pairs between the two, this many of the most alike are returned. Decoding them takes under
# a minute.
MAX_POSSIBLE_PAIRS = 50
# Each track is compared with at most this many that follow it by duration, which keeps the work
# linear. That reaches a copy ten seconds longer in a typical library of 100,000 tracks.
WINDOW = 6_000
# Each track is paired with at most this many of those. Further copies are joined through these.
MAX_PARTNERS = 3
# This many tracks are compared with their windows in one matrix product.
BLOCK = 256


def near_copies(styles: Floats, fingerprints: Floats, seconds: NDArray[Any]) -> NDArray[np.intp]:
    """Return the (pairs, 2) indices of the tracks that are worth decoding and comparing.

    `styles` and `fingerprints` hold those facets with a row for each track, and `seconds` holds the
    durations.
    """
    order = np.argsort(seconds, kind="stable")
    parts = (styles[order], fingerprints[order, OPENING_WIDTH:])
    vectors, seconds = unit_vectors(np.hstack(list(map(unit_vectors, parts)))), seconds[order]
    reach = np.searchsorted(seconds, seconds + 2 * MAX_SHIFT_SECONDS, "right")
    found = []
    for start in range(0, len(order), BLOCK):
        stop = min(start + BLOCK, len(order))
        likeness = vectors[start:stop] @ vectors[start : min(reach[stop - 1], stop + WINDOW)].T
        for track, row in enumerate(likeness, start):
            following = row[track + 1 - start : reach[track] - start]
            alike = np.flatnonzero(following >= POSSIBLE)
            partners = alike[np.argsort(-following[alike])[:MAX_PARTNERS]].tolist()
            found += [(float(following[n]), track, track + 1 + n) for n in partners]
    found.sort(reverse=True)
    count = sum(likeness >= LIKELY for likeness, _, _ in found) + MAX_POSSIBLE_PAIRS
    return order[np.array([pair for _, *pair in found[:count]], np.intp).reshape(-1, 2)]
