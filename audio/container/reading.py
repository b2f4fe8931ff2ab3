"""Reading small parts of a file, as the walks through its blocks do."""

import os
from typing import BinaryIO

# This limit ends the walk through a broken file. A ten-hour fragmented MP4 has fewer blocks.
MAX_BLOCKS = 50_000


def read_at(file: BinaryIO, offset: int, count: int) -> bytes:
    """Return up to `count` bytes, without the read-ahead of a buffer."""
    return os.pread(file.fileno(), count, offset) if offset >= 0 else b""
