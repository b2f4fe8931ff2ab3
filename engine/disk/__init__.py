"""Listing the music files on disk, and detecting disks that are unmounted or do not respond."""

from .filesystems import disk_identities, filesystem_without_events, network_filesystem_type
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
    "disk_identities",
    "filesystem_without_events",
    "network_filesystem_type",
]
