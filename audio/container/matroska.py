"""Walking the elements of a Matroska or WebM file (RFC 9559), without reading its frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from .reading import MAX_BLOCKS, read_at

MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
_SEGMENT, _TRACKS, _CLUSTER = 0x18538067, 0x1654AE6B, 0x1F43B675
_TRACK_ENTRY, _TRACK_NUMBER, _TRACK_TYPE = 0xAE, 0xD7, 0x83
_BLOCK_GROUP, _BLOCK, _SIMPLE_BLOCK = 0xA0, 0xA1, 0xA3
_TAGS, _TAG, _TARGETS, _TARGET_LEVEL, _CHAPTER_UID = 0x1254C367, 0x7373, 0x63C0, 0x68CA, 0x63C4
_SIMPLE_TAG, _TAG_NAME, _TAG_STRING = 0x67C8, 0x45A3, 0x4487
_VIDEO, _AUDIO = 1, 2
# Tags at this target level describe a song. Those above it, as by default, describe its album.
_SONG_LEVEL = 30
# An element's id takes at most 4 bytes and its size at most 8.
_HEADER_BYTES = 12
# A video's second frame is looked for among this many blocks, which is 20 s of Opus.
_FIRST_BLOCKS = 1000
# No more is read of one value, since a damaged size may claim the rest of the file.
_MAX_VALUE_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class _Element:
    """An element's id, and the offsets of its content."""

    id: int
    content: range


def cluster_span(file: BinaryIO, whole: range) -> range:
    """Return the bytes from the first cluster of frames to the last, or an empty range."""
    clusters = list(_children(file, _segment(file, whole), _CLUSTER))
    return range(clusters[0].start, clusters[-1].stop) if clusters else range(0)


def is_audio_only(file: BinaryIO, whole: range) -> bool | None:
    """Say whether a file has audio and no moving picture, or return None if it lists no tracks."""
    segment = _segment(file, whole)
    entries = _children(file, next(_children(file, segment, _TRACKS), range(0)), _TRACK_ENTRY)
    types = {_number(file, e, _TRACK_NUMBER): _number(file, e, _TRACK_TYPE) for e in entries}
    if _AUDIO not in types.values():
        return False if types else None
    if _VIDEO not in types.values():
        return True
    # Some programs store cover art as a video track of one frame.
    tracks = islice(_tracks_of_blocks(file, segment), _FIRST_BLOCKS)
    frames = (track for track in tracks if types.get(track) == _VIDEO)
    return len(list(islice(frames, 2))) == 1


def song_and_album_tags(file: BinaryIO, whole: range) -> dict[str, list[bytes]]:
    """Return the values of each tag, with "ALBUM/" before the names of the album's.

    The result is empty unless some tags are marked as the song's, since FFmpeg and yt-dlp write a
    song's tags at the album's level.
    """
    lists = _children(file, _segment(file, whole), _TAGS)
    values: dict[str, list[bytes]] = {}
    for tag in (tag for tags in lists for tag in _children(file, tags, _TAG)):
        targets = next(_children(file, tag, _TARGETS), range(0))
        if _number(file, targets, _CHAPTER_UID):
            continue
        prefix = "" if _number(file, targets, _TARGET_LEVEL) == _SONG_LEVEL else "ALBUM/"
        for simple in _children(file, tag, _SIMPLE_TAG):
            name = _content(file, simple, _TAG_NAME).decode(errors="replace")
            values.setdefault(prefix + name, []).append(_content(file, simple, _TAG_STRING))
    return {} if all(name.startswith("ALBUM/") for name in values) else values


def _tracks_of_blocks(file: BinaryIO, segment: range) -> Iterator[int]:
    """Yield the track number of each block of frames, in the order of the file."""
    for cluster in _children(file, segment, _CLUSTER):
        for element in _elements(file, cluster):
            block = element.content
            if element.id == _BLOCK_GROUP:
                block = next(_children(file, block, _BLOCK), block)
            if element.id in (_BLOCK_GROUP, _SIMPLE_BLOCK):
                yield int.from_bytes(read_at(file, block.start, 1)) & 0x7F


def _segment(file: BinaryIO, whole: range) -> range:
    return next(_children(file, whole, _SEGMENT), range(0))


def _number(file: BinaryIO, parent: range, wanted: int) -> int:
    return int.from_bytes(_content(file, parent, wanted))


def _content(file: BinaryIO, parent: range, wanted: int) -> bytes:
    """Return the content of the first child with an id, or no bytes if there is none."""
    content = next(_children(file, parent, wanted), range(0))
    return read_at(file, content.start, min(len(content), _MAX_VALUE_BYTES))


def _children(file: BinaryIO, parent: range, wanted: int) -> Iterator[range]:
    return (element.content for element in _elements(file, parent) if element.id == wanted)


def _elements(file: BinaryIO, parent: range) -> Iterator[_Element]:
    """Yield the elements in a range of bytes. One of unknown size reaches to the range's end."""
    offset = parent.start
    for _ in range(MAX_BLOCKS):
        if offset >= parent.stop:
            return
        header = read_at(file, offset, _HEADER_BYTES).ljust(_HEADER_BYTES, b"\0")
        # The leading zero bits of a number say how many bytes follow its first.
        id_bytes = 9 - header[0].bit_length()
        size_bytes = 9 - header[id_bytes].bit_length()
        if id_bytes > 4 or size_bytes > 8:
            return
        unknown = (1 << 7 * size_bytes) - 1
        size = int.from_bytes(header[id_bytes : id_bytes + size_bytes]) & unknown
        start = offset + id_bytes + size_bytes
        offset = parent.stop if size == unknown else min(start + size, parent.stop)
        yield _Element(int.from_bytes(header[:id_bytes]), range(start, offset))
