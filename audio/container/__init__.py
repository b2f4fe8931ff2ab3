"""Whether a file is music, where its encoded sound lies among its tags, and that sound's hash."""

from .films import is_music
from .hashing import former_sound_hash, sound_hash
from .layout import ASF_MAGIC, ByteLayout, read_layout
from .reading import read_at

__all__ = [
    "ASF_MAGIC",
    "ByteLayout",
    "former_sound_hash",
    "is_music",
    "read_at",
    "read_layout",
    "sound_hash",
]
