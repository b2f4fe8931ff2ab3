"""The sound hash, which identifies a file's audio after it is moved, renamed or retagged."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ...conventions.file_names import suffix
from .layout import ByteLayout, read_layout
from .reading import read_at

# Sound up to this size is hashed whole. That covers a short track in any lossy codec.
WHOLE_BYTES = 1_400_000
# A larger file is sampled in this many windows, each of which costs a round trip on a NAS.
_WINDOWS = 32
_WINDOW_BYTES = 16_384

# Ogg page headers are left out of the hash. A longer tag renumbers every later page, which also
# changes the checksum in its header.
_OGG_PAGE_HEADER = re.compile(rb"OggS\0.{0,21}", re.DOTALL)
_OGG_HEADER_BYTES = 26


def sound_hash(path: Path) -> bytes:
    """Return 16 bytes that depend on a file's encoded sound, and not on its tags or name.

    Any file has one, even if it is not audio. Only OSError is raised.
    """
    with path.open("rb") as file:
        return _hash(file, read_layout(file))


def former_sound_hash(path: Path) -> bytes | None:
    """Return the hash that release 0.1 stored for an .mka file, or None for any other file.

    It covers the tags too. Only OSError is raised.
    """
    if suffix(path.name) != ".mka":
        return None
    with path.open("rb") as file:
        layout = read_layout(file)
        return _hash(file, replace(layout, sound=(range(layout.size),)))


def _hash(file: BinaryIO, layout: ByteLayout) -> bytes:
    digest = hashlib.sha256(layout.sound_size.to_bytes(8))
    for window in _windows(layout):
        data = read_at(file, window.start, len(window))
        if layout.magic.startswith(b"OggS"):
            # The first bytes are dropped too, as a window may begin in the middle of a header.
            data = _OGG_PAGE_HEADER.sub(lambda header: bytes(len(header[0])), data)
            data = data[_OGG_HEADER_BYTES:]
        digest.update(data)
    return digest.digest()[:16]


def part_hash(sound: bytes, start: float, end: float | None) -> bytes:
    """Return the hash of a part of a file, given the file's hash and the times in seconds."""
    return hashlib.sha256(sound + f"{start:.3f}-{end or 0:.3f}".encode()).digest()[:16]


def _windows(layout: ByteLayout) -> Iterator[range]:
    """Yield the byte ranges to hash: all of a small file's sound, or evenly spaced windows."""
    size = layout.sound_size
    if size <= WHOLE_BYTES:
        yield from layout.sound
        return
    starts = [(size - _WINDOW_BYTES) * i // (_WINDOWS - 1) for i in range(_WINDOWS)]
    bytes_before = 0
    for part in layout.sound:
        for start in starts:
            if bytes_before - _WINDOW_BYTES < start < bytes_before + len(part):
                yield part[max(0, start - bytes_before) : start + _WINDOW_BYTES - bytes_before]
        bytes_before += len(part)
