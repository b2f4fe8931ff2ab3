"""Finding the file systems that folders lie on.

The type of a file system tells whether file events and SQLite's locks work on it.
"""

import os
import sys
from collections.abc import Collection
from contextlib import suppress

from ..paths import within

# These file systems keep their files on another machine. Each entry is a prefix of a type's name,
# so "nfs" also matches "nfs4".
_NETWORK_TYPES = (
    "nfs", "cifs", "smb", "afp", "afs", "ceph", "davfs", "webdav", "lustre", "gpfs", "beegfs",
    "fuse.sshfs", "fuse.rclone", "fuse.glusterfs", "fuse.ceph", "fuse.s3fs", "fuse.gvfs",
)  # fmt: skip
# These pass each call on to a program or to a virtual machine's host, which can change the files
# without causing an event here.
_PASS_THROUGH_TYPES = ("fuse.", "9p", "virtiofs", "vboxsf")


def network_filesystem_type(folder: str | os.PathLike[str]) -> str | None:
    """Return the type of an existing folder's file system, if that is a network file system."""
    # On Linux, a network file system has the major device number 0. Testing that first saves most
    # commands the time to import psutil.
    if sys.platform == "linux" and os.major(os.stat(folder).st_dev):
        return None
    types = mount_table()
    name = types.get(_mount_point_of(os.path.realpath(folder), types), "")
    return name if name.startswith(_NETWORK_TYPES) else None


def filesystem_without_events(folders: Collection[str]) -> str | None:
    """Return the type of a file system on which files can change without a file event.

    Only file systems that hold one of `folders`, or are mounted below one, are considered. The
    folders must be given with their symbolic links resolved. Return None if there is none.
    """
    types = _relevant_mounts(folders).values()
    return next(
        (name for name in types if name.startswith(_NETWORK_TYPES + _PASS_THROUGH_TYPES)), None
    )


def disk_identities(folders: Collection[str]) -> dict[str, tuple[int, int]]:
    """Return the device and inode of each existing folder, and of the mount points around it.

    The result changes whenever a disk is mounted or unmounted in one of the folders.
    """
    disks = {}
    for path in {*folders, *_relevant_mounts(folders)}:
        with suppress(OSError):
            status = os.stat(path)
            disks[path] = status.st_dev, status.st_ino
    return disks


def _relevant_mounts(folders: Collection[str]) -> dict[str, str]:
    """Return the type, by mount point, of each file system that holds or lies below a folder."""
    types = mount_table()
    used = {point for point in types for folder in folders if within(point, folder)}
    used.update(_mount_point_of(folder, types) for folder in folders)
    return {point: name for point, name in types.items() if point in used}


def _mount_point_of(folder: str, mount_points: Collection[str]) -> str:
    """Return the deepest of the mount points that hold a folder."""
    above = (point for point in mount_points if within(folder, point.rstrip("/")))
    return max(above, key=len, default="")


def mount_table() -> dict[str, str]:
    """Return the file system's type at each mount point. Of two at one path, the later counts."""
    import psutil

    return {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
