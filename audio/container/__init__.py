"""Where a file's encoded sound lies among its tags and padding, and the hash of that sound."""

from .hashing import part_hash, sound_hash
from .layout import ASF_MAGIC, ByteLayout, read_at, read_layout

__all__ = ["ASF_MAGIC", "ByteLayout", "part_hash", "read_at", "read_layout", "sound_hash"]
