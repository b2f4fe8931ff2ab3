"""Listing the music files on disk, and detecting disks that are unmounted or do not respond."""

from .filesystems import disks_of, network_kind, remote_kind
from .offline import DiskReader, OfflineError
from .reachability import FILE_STILL_EXISTS, Reachability
from .walk import Walker, WalkResult

__all__ = [
    "FILE_STILL_EXISTS",
    "DiskReader",
    "OfflineError",
    "Reachability",
    "WalkResult",
    "Walker",
    "disks_of",
    "network_kind",
    "remote_kind",
]
