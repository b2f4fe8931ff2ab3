"""Whether a file is music, where its encoded sound lies among its tags, and that sound's hash."""

from .films import is_music
from .hashing import former_sound_hash, part_hash, sound_hash
from .id3_prefix import demuxer_behind_id3
from .layout import ASF_MAGIC, ByteLayout, read_layout
from .matroska import MATROSKA_MAGIC, song_and_album_tags
from .ogg import ogg_links
from .reading import read_at

__all__ = [
    "ASF_MAGIC",
    "MATROSKA_MAGIC",
    "ByteLayout",
    "demuxer_behind_id3",
    "former_sound_hash",
    "is_music",
    "ogg_links",
    "part_hash",
    "read_at",
    "read_layout",
    "song_and_album_tags",
    "sound_hash",
]
