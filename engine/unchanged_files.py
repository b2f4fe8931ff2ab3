"""Checking that what is stored about a file's sound still holds."""

import os
from pathlib import Path

from ..audio.container import sound_hash
from ..storage.scanned.files import Stat, TrackFile


def is_unchanged(root: str, file: TrackFile) -> bool:
    """Say whether a file is as the last scan found it, and holds its track's sound."""
    path = Path(root, file.path)
    try:
        now = Stat.of(os.stat(path))
        same_stat = (now.size, now.mtime) == (file.stat.size, file.stat.mtime)
        return same_stat and (file.probed or sound_hash(path) == file.file_sound)
    except OSError:
        return False
