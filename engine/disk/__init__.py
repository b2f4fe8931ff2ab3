"""Reading the disk: listing music files, and noticing disks that are away or hang."""

from .filesystems import disks_of, network_kind, remote_kind
from .offline import DiskReader, OfflineError
from .reachability import STILL_THERE, Reachability
from .walk import Walker, WalkResult

__all__ = [
    "STILL_THERE",
    "DiskReader",
    "OfflineError",
    "Reachability",
    "WalkResult",
    "Walker",
    "disks_of",
    "network_kind",
    "remote_kind",
]
