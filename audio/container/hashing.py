"""An identity that follows a file's sound through moves, renames and retagging."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from .layout import ByteLayout, read_at, read_layout

WHOLE_BYTES = 1_400_000  # sound up to this size is hashed whole: a short track in any lossy codec
_WINDOWS = 32  # places sampled in a larger file, each of which is a round trip on a NAS
_WINDOW_BYTES = 16_384

# A larger comment renumbers every later Ogg page, which also changes its checksum.
_OGG_PAGE_HEADER = re.compile(rb"OggS\0.{0,21}", re.DOTALL)
_OGG_HEADER_BYTES = 26


def sound_hash(path: Path) -> bytes:
    """Return 16 bytes that depend on a file's encoded sound, and not on its tags or name.

    Any file has one, even if it is not audio. Only OSError is raised.
    """
    with path.open("rb") as file:
        layout = read_layout(file)
        digest = hashlib.sha256(layout.sound_size.to_bytes(8))
        for window in _windows(layout):
            data = read_at(file, window.start, len(window))
            if layout.magic.startswith(b"OggS"):
                # The first bytes go too, as a window may begin in the middle of a header.
                data = _OGG_PAGE_HEADER.sub(lambda header: bytes(len(header[0])), data)
                data = data[_OGG_HEADER_BYTES:]
            digest.update(data)
    return digest.digest()[:16]


def _windows(layout: ByteLayout) -> Iterator[range]:
    """Yield all of a small file's sound, or even samples from its first byte to its last."""
    size = layout.sound_size
    if size <= WHOLE_BYTES:
        yield from layout.sound
        return
    starts = [(size - _WINDOW_BYTES) * i // (_WINDOWS - 1) for i in range(_WINDOWS)]
    passed = 0
    for part in layout.sound:
        for start in starts:
            if passed - _WINDOW_BYTES < start < passed + len(part):
                yield part[max(0, start - passed) : start + _WINDOW_BYTES - passed]
        passed += len(part)
