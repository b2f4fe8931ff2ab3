"""Finding the links of a chained Ogg file, such as a recording of internet radio.

Each link is a complete Ogg stream with its own headers, serial numbers and clock (RFC 3533).
"""

import os
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile
from typing import BinaryIO, NamedTuple

from .reading import read_at

# Links beyond this many are left out. As many songs last about four weeks.
MAX_LINKS = 10_000
_PAGE_MAGIC = b"OggS\0"
_HEADER_BYTES = 18  # A page's header is this long up to the end of its serial number.
_BEGINS_STREAM_FLAG = 0x02
_MAX_PAGE_BYTES = 65_307
_READ_BYTES = 8192


class _Page(NamedTuple):
    offset: int
    serial: bytes
    begins_stream: bool


def ogg_links(file: BinaryIO) -> list[range]:
    """Return the byte range of each link, without any long padding at the end of the file."""
    size = os.fstat(file.fileno()).st_size
    links: list[range] = []
    start = 0
    while len(links) < MAX_LINKS:
        opening = takewhile(lambda page: page.begins_stream, _pages(file, start))
        if not (serials := {page.serial for page in opening}):
            break
        end = _link_end(file, range(start, size), serials)
        links.append(range(start, end))
        start = end
    return links


def _link_end(file: BinaryIO, rest: range, serials: set[bytes]) -> int:
    """Return where the link that begins `rest` ends, by bisection on its pages' serial numbers."""
    last_pages = list(_pages(file, rest[-_MAX_PAGE_BYTES:].start))
    if last_pages and last_pages[-1].serial in serials:
        return rest.stop

    def is_past_link(offset: int) -> bool:
        page = next(_pages(file, offset), None)
        return not page or page.serial not in serials

    offsets = rest[::_READ_BYTES]
    near_end = offsets[bisect_left(offsets, True, key=is_past_link) - 1]
    following = (page.offset for page in _pages(file, near_end) if page.serial not in serials)
    return next(following, min(near_end + _MAX_PAGE_BYTES, rest.stop))


def _pages(file: BinaryIO, start: int) -> Iterator[_Page]:
    """Yield the pages near `start`, which include the first whole one unless the file is broken."""
    for offset in range(start, start + 2 * _MAX_PAGE_BYTES, _READ_BYTES):
        data = read_at(file, offset, _READ_BYTES + _HEADER_BYTES - 1)
        at = -1
        while 0 <= (at := data.find(_PAGE_MAGIC, at + 1)) <= len(data) - _HEADER_BYTES:
            flags, serial = data[at + 5], data[at + 14 : at + 18]
            yield _Page(offset + at, serial, bool(flags & _BEGINS_STREAM_FLAG))
