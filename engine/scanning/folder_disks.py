"""Storing which disk each folder lies on, to tell later whether that disk is unplugged."""

from collections.abc import Collection

from ...storage.database import Database
from ...storage.scanned import files, folders, mount_points
from ...storage.scanned.files import TrackFile
from ..disk import WalkResult
from ..paths import ancestors


def record_folder_disks(db: Database, walked: WalkResult) -> None:
    """Store the inode of each walked folder that holds music, and whether it is a mount point."""
    with_music = walked.folders_with_music() & walked.folders.keys()
    folders.set_inodes(db, {folder: walked.folders[folder] for folder in with_music})
    mount_points.update(
        db,
        add=with_music & walked.mount_points,
        remove=(mount_points.every(db) & with_music) - walked.mount_points,
    )


def record_departed_disks(db: Database, missing: Collection[TrackFile], now: float) -> None:
    """Record each mount point whose tracks are all among the `missing` ones.

    Such a mount point has lost its disk, even if another disk is mounted there instead. Call this
    before the tracks are marked as missing.
    """
    missing_ids = {track.track for track in missing}
    above = {folder for track in missing for folder in ancestors(track.folder)}
    for point in above & mount_points.every(db):
        if all(file.track in missing_ids for file in files.present(db, point)):
            mount_points.record_departure(db, point, now)
