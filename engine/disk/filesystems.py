"""The file systems that some folders lie on, and whether file events and SQLite work there."""

import os
import sys
from collections.abc import Collection
from contextlib import suppress

from ..paths import within

# Each entry is the beginning of a type's name, so "nfs" also stands for "nfs4".
# These keep their files on another machine.
_NETWORK = (
    "nfs", "cifs", "smb", "afp", "afs", "ceph", "davfs", "webdav", "lustre", "gpfs", "beegfs",
    "fuse.sshfs", "fuse.rclone", "fuse.glusterfs", "fuse.ceph", "fuse.s3fs", "fuse.gvfs",
)  # fmt: skip
# These pass calls on to a program or to a virtual machine's host, which may change the files too.
_RELAYED = ("fuse.", "9p", "virtiofs", "vboxsf")


def network_kind(folder: str | os.PathLike[str]) -> str | None:
    """Return the type of an existing folder's file system, if that is a network file system."""
    # On Linux these have no block device. Testing that first spares most commands psutil's import.
    if sys.platform == "linux" and os.major(os.stat(folder).st_dev):
        return None
    kinds = mount_table()
    kind = kinds.get(_holding(os.path.realpath(folder), kinds), "")
    return kind if kind.startswith(_NETWORK) else None


def remote_kind(folders: Collection[str]) -> str | None:
    """Return the type of a file system in these real folders that changes without file events."""
    kinds = _mounts(folders).values()
    return next((kind for kind in kinds if kind.startswith(_NETWORK + _RELAYED)), None)


def disks_of(folders: Collection[str]) -> dict[str, tuple[int, int]]:
    """Return the device and inode of each of these folders that exists, and of each mount in one.

    The result changes whenever a disk is mounted or unmounted there.
    """
    disks = {}
    for path in {*folders, *_mounts(folders)}:
        with suppress(OSError):
            status = os.stat(path)
            disks[path] = status.st_dev, status.st_ino
    return disks


def _mounts(folders: Collection[str]) -> dict[str, str]:
    """Return the type of each file system that holds one of these folders or lies in one."""
    kinds = mount_table()
    used = {point for point in kinds for folder in folders if within(point, folder)}
    used.update(_holding(folder, kinds) for folder in folders)
    return {point: kind for point, kind in kinds.items() if point in used}


def _holding(folder: str, mount_points: Collection[str]) -> str:
    """Return the deepest of the mount points that hold a folder."""
    holding = (point for point in mount_points if within(folder, point.rstrip("/")))
    return max(holding, key=len, default="")


def mount_table() -> dict[str, str]:
    """Return the type of the file system at each mount point. A later mount hides an earlier."""
    import psutil

    return {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
