"""Mel filter banks, built once by librosa and then read from the user's cache.

librosa takes a second or two and 200 MB to import, so the cache keeps it out of the workers.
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
from .sampling import SAMPLE_RATE

# A frame of the short spectrogram has this many samples, which is 46 ms.
FRAME = 1024
# The banks end at the highest frequency that a recording sampled at 16 kHz holds.
HIGHEST_HZ = 8_000
# The fine bands resolve a voice's harmonics, which the style network needs. The coarse bands blur
# them, which suits the other features.
FINE_BANDS = 96
COARSE_BANDS = 32
_BINS = FRAME * HIGHEST_HZ // SAMPLE_RATE + 1
_DIGEST_BYTES = hashlib.sha256().digest_size


@dataclass(frozen=True)
class FilterBanks:
    """Two (bins, bands) matrices that turn a power spectrum, up to HIGHEST_HZ, into mel bands."""

    fine: Floats
    coarse: Floats


def _cache_path() -> Path:
    name = f"mel-{SAMPLE_RATE}-{FRAME}-{HIGHEST_HZ}-{FINE_BANDS}-{COARSE_BANDS}.banks"
    return user_cache_path("tunetree") / name


def _digest(numbers: bytes) -> bytes:
    """Return the checksum that ends the cache file.

    It also covers the file's name, which holds the parameters of the banks.
    """
    return hashlib.sha256(_cache_path().name.encode() + numbers).digest()


def _read() -> FilterBanks | None:
    """Return the cached banks, or None if the cache file is missing or damaged."""
    try:
        data = _cache_path().read_bytes()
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
        mel(sr=SAMPLE_RATE, n_fft=FRAME, n_mels=bands, fmax=HIGHEST_HZ).T[:_BINS].copy()
        for bands in (FINE_BANDS, COARSE_BANDS)
    )
    return FilterBanks(fine, coarse)


def is_prepared() -> bool:
    """Return whether the cache holds an undamaged copy of the banks."""
    return _read() is not None


def prepare() -> None:
    """Write the banks to the cache unless they are there. Several processes may do so at once.

    It raises OSError if the cache cannot be written. Each process then builds the banks in memory.
    """
    if is_prepared():
        return
    target = _cache_path()
    target.parent.mkdir(parents=True, exist_ok=True)
    banks = _build()
    numbers = np.hstack([banks.fine, banks.coarse]).astype("<f4").tobytes()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        temporary = Path(folder, target.name)
        temporary.write_bytes(numbers + _digest(numbers))
        os.replace(temporary, target)


@cache
def filter_banks() -> FilterBanks:
    """Return the banks from the cache, building them first if necessary."""
    try:
        prepare()
    except OSError:
        return _build()
    return _read() or _build()
