"""Mel filter banks, built once by librosa and then read from the user's cache.

librosa takes a second or two and 200 MB to import, so the processes that analyse never do.
"""

import hashlib
import os
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from .arrays import Floats
from .sampling import RATE

# Samples in a short frame, 46 ms.
FRAME = 1024
# Hz. The banks stop where a 16 kHz recording does.
HIGHEST = 8_000
# Bands that resolve a voice's harmonics, for the style network, and that blur them, for the rest.
FINE_BANDS = 96
COARSE_BANDS = 32
_BINS = FRAME * HIGHEST // RATE + 1
_DIGEST_BYTES = hashlib.sha256().digest_size


@dataclass(frozen=True)
class FilterBanks:
    """(bins, bands) matrices that turn a short frame's power, up to HIGHEST, into mel bands."""

    fine: Floats
    coarse: Floats


def _location() -> Path:
    name = f"mel-{RATE}-{FRAME}-{HIGHEST}-{FINE_BANDS}-{COARSE_BANDS}.banks"
    return user_cache_path("tunetree") / name


def _digest(numbers: bytes) -> bytes:
    """Return what ends the file. It covers the name too, and so the banks' parameters."""
    return hashlib.sha256(_location().name.encode() + numbers).digest()


def _read() -> FilterBanks | None:
    try:
        data = _location().read_bytes()
    except OSError:
        return None
    numbers, digest = data[:-_DIGEST_BYTES], data[-_DIGEST_BYTES:]
    if digest != _digest(numbers):
        return None
    both = np.frombuffer(numbers, "<f4").reshape(_BINS, -1)
    return FilterBanks(both[:, :FINE_BANDS].copy(), both[:, FINE_BANDS:].copy())


def _build() -> FilterBanks:
    # Importing librosa.util or librosa.feature would have numba compile for half a minute.
    from librosa.filters import mel

    fine, coarse = (
        mel(sr=RATE, n_fft=FRAME, n_mels=bands, fmax=HIGHEST).T[:_BINS].copy()
        for bands in (FINE_BANDS, COARSE_BANDS)
    )
    return FilterBanks(fine, coarse)


def is_prepared() -> bool:
    """Tell whether the cache holds the banks, undamaged."""
    return _read() is not None


def prepare() -> None:
    """Put the banks into the cache unless they are there. Processes may race to do so.

    Where the cache cannot be written this raises OSError; analysis then builds its own banks.
    """
    if is_prepared():
        return
    target = _location()
    target.parent.mkdir(parents=True, exist_ok=True)
    banks = _build()
    numbers = np.hstack([banks.fine, banks.coarse]).astype("<f4").tobytes()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.write_bytes(numbers + _digest(numbers))
        os.replace(draft, target)


@cache
def filter_banks() -> FilterBanks:
    """Return the banks, preparing them first if nobody has."""
    try:
        prepare()
    except OSError:
        return _build()
    return _read() or _build()
