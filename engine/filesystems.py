"""The kinds of file system on which file events or SQLite's write-ahead log cannot be trusted."""

import os
import sys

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
    kind = _kind(os.path.realpath(folder))
    return kind if kind.startswith(_NETWORK) else None


def remote_kind(folder: str) -> str | None:
    """Return the type of a real folder's file system, if changes made elsewhere raise no event."""
    kind = _kind(folder)
    return kind if kind.startswith(_NETWORK + _RELAYED) else None


def _kind(folder: str) -> str:
    """Return the type of the deepest mount that holds a folder. A later mount hides an earlier."""
    import psutil

    kinds = {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
    holding = [point for point in kinds if f"{folder}/".startswith(f"{point.rstrip('/')}/")]
    return kinds[max(holding, key=len)] if holding else ""
