"""Walking the atoms of an MP4 file (ISO/IEC 14496-12), by their headers alone."""

from collections.abc import Iterator
from typing import BinaryIO

from .reading import MAX_BLOCKS, read_at

# A handler's type and a sample table's count both follow this many bytes of other fields.
_FIELD_OFFSET = 8


def atoms(file: BinaryIO, parent: range, wanted: bytes) -> Iterator[range]:
    """Yield the offsets of the content of each atom of one type in a range of bytes."""
    offset = parent.start
    for _ in range(MAX_BLOCKS):
        if offset >= parent.stop:
            return
        header = read_at(file, offset, 16)
        length, body = int.from_bytes(header[:4]), offset + 8
        if length == 1:
            length, body = int.from_bytes(header[8:]), offset + 16
        offset = min(offset + length, parent.stop) if length else parent.stop
        if header[4:8] == wanted:
            yield range(body, offset)


def is_audio_only(file: BinaryIO, whole: range) -> bool | None:
    """Say whether a file has audio and no moving picture, or return None if it lists no tracks."""
    handlers = []
    for track in atoms(file, _descend(file, whole, b"moov"), b"trak"):
        handler = _field(file, _descend(file, track, b"mdia", b"hdlr"))
        sizes = _descend(file, track, b"mdia", b"minf", b"stbl", b"stsz")
        # Some programs store cover art as a video track of one frame.
        if handler == b"vide" and int.from_bytes(_field(file, sizes)) != 1:
            return False
        handlers.append(handler)
    return b"soun" in handlers if handlers else None


def _descend(file: BinaryIO, parent: range, *path: bytes) -> range:
    """Return the content of the first atom at a path of types, or an empty range."""
    for wanted in path:
        parent = next(atoms(file, parent, wanted), range(0))
    return parent


def _field(file: BinaryIO, content: range) -> bytes:
    return read_at(file, content.start + _FIELD_OFFSET, 4) if content else b""
