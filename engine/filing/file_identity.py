"""Checking that the file at a path is the one that a filing moved, and not another of its name."""

import os
import stat
from pathlib import Path

from ...audio.container import sound_hash
from ...storage.user_data.journal import Kind, Transfer


def identity_of(path: str, kind: Kind) -> bytes:
    """Return a value that identifies a file through moves, copies and retagging. Raises OSError.

    It is the hash of the audio or other contents of a readable file, the text of a link, or else
    the file's type and size.
    """
    if kind == "link":
        return os.fsencode(os.readlink(path))
    status = os.stat(path)
    if stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK):
        return sound_hash(Path(path))
    return f"{stat.S_IFMT(status.st_mode)} {status.st_size}".encode()


def is_at_path(path: str, transfer: Transfer) -> bool:
    """Say whether a transfer's file or folder is at an absolute path.

    Raise OSError if the path cannot be read.
    """
    try:
        if transfer.is_folder:
            return stat.S_ISDIR(os.stat(path).st_mode)
        if transfer.kind == "link" and not os.path.islink(path):
            return False
        identity = identity_of(path, transfer.kind)
    except (FileNotFoundError, NotADirectoryError):
        return False
    # A journal of format 1 has no identity for files other than tracks, so any file matches.
    return transfer.identity in (None, identity)
