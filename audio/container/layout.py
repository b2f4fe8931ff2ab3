"""Finding which bytes of a file hold its sound, as opposed to tags, cover art and padding.

Only block headers are read, so this costs the same for a file of any length, and it works on files
that no decoder opens.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, Literal

from . import matroska, mp4
from .reading import MAX_BLOCKS, read_at

ASF_MAGIC = bytes.fromhex("3026b2758e66cf11")
# Padding and an MP3's first frame are looked for within this many bytes.
_HEAD_BYTES = 4096
# A Xing header with its LAME extension is this long. The search for the next frame skips it,
# because it can contain bytes that look like the start of a frame.
_XING_BYTES = 156
_MPEG_SYNC = re.compile(rb"\xff[\xe2-\xfb]")


@dataclass(frozen=True)
class ByteLayout:
    """The positions of the sound within a file of `size` bytes.

    `magic` is the first 32 bytes after any ID3 tag, and `sound` is the byte ranges that hold audio.
    """

    magic: bytes
    sound: tuple[range, ...]
    size: int

    @property
    def sound_size(self) -> int:
        return sum(map(len, self.sound))


def read_layout(file: BinaryIO) -> ByteLayout:
    """Find the sound in a file. In one that is broken or unknown, every byte counts as sound."""
    size = os.fstat(file.fileno()).st_size
    start = after_leading_tags(file)
    magic = read_at(file, start, 32)
    end = _before_trailing_tags(file, size)
    parts = (range(a, min(b, end)) for a, b in _sound_parts(file, magic, start, end))
    return ByteLayout(magic, tuple(part for part in parts if part) or (range(size),), size)


def _sound_parts(file: BinaryIO, magic: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each run of sound, for the format that `magic` shows."""
    if magic.startswith((b"RIFF", b"RF64")):
        yield from _chunks(file, start + 12, end, (b"fmt ", b"data"), 4, "little")
    elif magic.startswith(b"FORM"):
        yield from _chunks(file, start + 12, end, (b"COMM", b"SSND"), 4, "big")
    elif magic.startswith(b"FRM8"):
        yield from _chunks(file, start + 16, end, (b"DSD ", b"DST "), 8, "big")
    elif magic.startswith(b"DSD "):
        data = start + 80  # The two chunks before it have fixed sizes.
        yield start + 28, data + int.from_bytes(read_at(file, data + 4, 8), "little")
    elif magic.startswith(ASF_MAGIC):
        data = min(end, start + int.from_bytes(read_at(file, start + 16, 8), "little"))
        yield data + 50, data + int.from_bytes(read_at(file, data + 16, 8), "little")
    elif magic[4:8] == b"ftyp":
        yield from ((part.start, part.stop) for part in mp4.atoms(file, range(start, end), b"mdat"))
    elif magic.startswith(matroska.MATROSKA_MAGIC):
        clusters = matroska.cluster_span(file, range(start, end))
        yield clusters.start, clusters.stop
    elif magic.startswith(b"fLaC"):
        yield _after_flac_metadata(file, start + 4), end
    elif magic.startswith(b"OggS"):
        yield _after_ogg_headers(file, start), end
    else:
        yield _first_frame(file, start), end


def _id3_size(header: bytes) -> int:
    """Return the size of the whole ID3v2 tag that has this header or footer."""
    body = sum(
        (byte & 0x7F) << shift for byte, shift in zip(header[6:], (21, 14, 7, 0), strict=True)
    )
    return body + (20 if header[5] & 0x10 else 10)


def after_leading_tags(file: BinaryIO) -> int:
    """Return the offset that follows any ID3v2 tags at the start of the file."""
    offset = 0
    for _ in range(MAX_BLOCKS):
        header = read_at(file, offset, 10)
        if len(header) < 10 or not header.startswith(b"ID3"):
            break
        offset += _id3_size(header)
    return offset


def _before_trailing_tags(file: BinaryIO, end: int) -> int:
    """Return the offset at which any APEv2, Lyrics3 and ID3 tags at the end of the file begin.

    Taggers append these in any order.
    """
    for _ in range(MAX_BLOCKS):
        tail = read_at(file, end - 128, 128)
        if tail[-32:-24] == b"APETAGEX":
            length = int.from_bytes(tail[-20:-16], "little") + (32 if tail[-9] & 0x80 else 0)
        elif tail.endswith(b"LYRICS200") and tail[-15:-9].isdigit():
            length = int(tail[-15:-9]) + 15
        elif tail[-10:-7] == b"3DI":
            length = _id3_size(tail[-10:])
        else:
            length = 128 if tail.startswith(b"TAG") else 0
        if not 0 < length <= end:
            break
        end -= length
    return end


def _chunks(
    file: BinaryIO,
    offset: int,
    end: int,
    wanted: tuple[bytes, ...],
    width: int,
    order: Literal["little", "big"],
) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each wanted chunk of an IFF file, such as WAV or AIFF.

    A chunk's size field takes `width` bytes in the given byte order.
    """
    for _ in range(MAX_BLOCKS):
        if offset >= end:
            return
        header = read_at(file, offset, 4 + width)
        offset += 4 + width
        length = int.from_bytes(header[4:], order)
        if header[:4] in wanted:
            length = length or end  # A recorder that cannot seek leaves the size at zero.
            yield offset, offset + length
        offset += length + length % 2


def _after_flac_metadata(file: BinaryIO, offset: int) -> int:
    for _ in range(MAX_BLOCKS):
        header = read_at(file, offset, 4)
        offset += 4 + int.from_bytes(header[1:])
        if not header or header[0] & 0x80:
            break
    return offset


def _after_ogg_headers(file: BinaryIO, offset: int) -> int:
    """Return the offset of the first Ogg page with a positive granule position, which is audio."""
    for _ in range(MAX_BLOCKS):
        page = read_at(file, offset, 27 + 255)
        position = int.from_bytes(page[6:14], "little", signed=True)
        if len(page) < 27 or not page.startswith(b"OggS") or position > 0:
            break
        offset += 27 + page[26] + sum(page[27 : 27 + page[26]])
    return offset


def _first_frame(file: BinaryIO, offset: int) -> int:
    """Return the offset that follows any zero padding and an MP3's Xing frame.

    Some taggers rewrite both. Stored sound hashes depend on this exact rule, so it does not use
    mutagen, whose idea of a header is different and may change.
    """
    head = read_at(file, offset, _HEAD_BYTES)
    padding = len(head) - len(head.lstrip(b"\0"))
    xing = re.search(b"Xing|Info", head[padding : padding + 44])
    if xing and (frame := _MPEG_SYNC.search(head, padding + xing.start() + _XING_BYTES)):
        return offset + frame.start()
    return offset + padding
