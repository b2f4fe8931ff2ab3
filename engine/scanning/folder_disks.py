"""Recording which disk each folder lies on, to tell later whether that disk is away."""

from collections.abc import Collection

from ...storage.database import Database
from ...storage.scanned import files, folders, mount_points
from ...storage.scanned.files import TrackFile
from ..disk import WalkResult
from ..paths import ancestors


def record_folder_disks(db: Database, walked: WalkResult) -> None:
    """Store the inode of each walked folder that holds music, and whether it is a mount point."""
    holding = walked.folders_with_music() & walked.folders.keys()
    folders.set_inodes(db, {folder: walked.folders[folder] for folder in holding})
    mount_points.update(
        db,
        add=holding & walked.mount_points,
        remove=(mount_points.every(db) & holding) - walked.mount_points,
    )


def record_departed_disks(db: Database, lost: Collection[TrackFile], now: float) -> None:
    """Note each mount point whose tracks are all among those about to be marked as missing.

    Its disk has gone, even if another one is mounted in its place.
    """
    lost_ids = {track.track for track in lost}
    above = {folder for track in lost for folder in ancestors(track.folder)}
    for point in above & mount_points.every(db):
        if all(track in lost_ids for _, track, _ in files.present(db, point)):
            mount_points.record_departure(db, point, now)
