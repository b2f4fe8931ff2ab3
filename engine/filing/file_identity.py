"""Telling a filed file from another that has taken its name."""

import os
import stat
from pathlib import Path

from ...audio.container import sound_hash
from ...storage.user_data.journal import Kind, Transfer


def identity_of(path: str, kind: Kind) -> bytes:
    """Return what a file keeps through a move, a copy and a retagging. Raises OSError."""
    if kind == "link":
        return os.fsencode(os.readlink(path))
    status = os.stat(path)
    if stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK):
        return sound_hash(Path(path))
    return f"{stat.S_IFMT(status.st_mode)} {status.st_size}".encode()


def lies_at(path: str, step: Transfer) -> bool:
    """Say whether a transfer's file or folder is at a path. Raises OSError if that is unknown."""
    try:
        if step.is_folder:
            return stat.S_ISDIR(os.stat(path).st_mode)
        if step.kind == "link" and not os.path.islink(path):
            return False
        found = identity_of(path, step.kind)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return step.identity in (None, found)  # Format 1 knows only the identities of tracks.
