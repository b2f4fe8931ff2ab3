"""The file systems that a library lies on. No file event tells when they come or go."""

import os
from collections.abc import Collection
from contextlib import suppress

import psutil

from ..engine.walk import within

_REMOTE = (
    "nfs", "cifs", "smb", "9p", "afp", "ceph", "davfs", "webdav", "fuse.", "virtiofs", "vboxsf",
)  # fmt: skip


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


def remote_kind(folders: Collection[str]) -> str | None:
    """Return the type of a file system in these folders that other machines can change."""
    return next((kind for kind in _mounts(folders).values() if kind.startswith(_REMOTE)), None)


def _mounts(folders: Collection[str]) -> dict[str, str]:
    """Return the type of each file system that holds one of these folders or lies in one."""
    kinds = {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
    used = {point for point in kinds for folder in folders if within(point, folder)}
    for folder in folders:
        holding = [point for point in kinds if within(folder, point.rstrip("/"))]
        used.update(sorted(holding, key=len)[-1:])
    return {point: kinds[point] for point in sorted(used)}
