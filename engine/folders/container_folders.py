"""Detecting containers. Nothing here does I/O.

A container is a folder that holds nearly all of a library, such as one named after a disk. It says
nothing about taste, so it must not be taken for a taste folder.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...storage.scanned.folders import Folder, TrackCounts
from ..paths import within

# A folder with this share of all tracks becomes a container, since it does not tell tracks apart.
CONTAINER_SHARE = 0.9
# A container stays one down to this share, so that adding a few taste folders beside it does not
# change its role.
STAYS_CONTAINER_SHARE = 0.6
# If a folder has tracks in this many subfolders and holds most of the library, the inboxes are left
# out when its share is computed.
MANY_FOLDERS = 9
# With this many subfolders, a folder can be a container even if the user moved the tracks into it.
TOO_MANY_FOLDERS = 50
# With this many tracks directly in it, a folder can be a container even without subfolders.
TOO_MANY_LOOSE_TRACKS = 500


@dataclass(frozen=True, slots=True)
class _Totals:
    """Numbers of tracks, summed over several folders.

    `unsorted` tracks are in an inbox or were filed on a suggestion. `moved` tracks were moved to
    their folder by the user. `pending` tracks have not been analysed yet.
    """

    tracks: int
    unsorted: int
    moved: int
    pending: int

    @classmethod
    def of(cls, folders: Sequence[TrackCounts]) -> "_Totals":
        return cls(
            tracks=sum(f.tracks for f in folders),
            unsorted=sum(f.tracks if f.in_inbox else f.guessed for f in folders),
            moved=sum(f.moved for f in folders if not f.in_inbox),
            pending=sum(f.pending for f in folders),
        )

    @property
    def preexisting(self) -> int:
        """The number of tracks outside the inboxes that were neither moved nor filed there."""
        return self.tracks - self.unsorted - self.moved


def is_container(folder: Folder, library: Sequence[TrackCounts], growing: Collection[int]) -> bool:
    """Say whether a folder is a container. `library` has the track counts of every folder.

    `growing` are the ids of the taste folders that tracks have just entered. Such a folder is in
    use as a taste, however little else the library holds. For the same reason, tracks that the user
    is known to have moved into a folder do not count towards its share.
    """
    inside = [counts for counts in library if within(counts.path, folder.path)]
    outside = [counts for counts in library if not within(counts.path, folder.path)]
    inside_totals, outside_totals = _Totals.of(inside), _Totals.of(outside)
    # The lower share applies only once most of a container's tracks are analysed. A first scan
    # lists one folder after another, so early in it any folder may seem to hold everything.
    if folder.container and 2 * inside_totals.pending < inside_totals.tracks:
        filed_elsewhere = _Totals.of([counts for counts in outside if counts.filed]).preexisting
        here = inside_totals.preexisting
        return here >= STAYS_CONTAINER_SHARE * (here + filed_elsewhere)
    loose = sum(counts.tracks for counts in inside if counts.path == folder.path)
    if (len(inside) < 2 or 2 * loose > inside_totals.tracks) and loose < TOO_MANY_LOOSE_TRACKS:
        return False
    if folder.id in growing:
        return False
    moved_in = sum(counts.guessed for counts in inside)
    moved_in += inside_totals.moved if len(inside) < TOO_MANY_FOLDERS else 0
    here = inside_totals.tracks - moved_in
    total = inside_totals.tracks + outside_totals.tracks
    if here >= CONTAINER_SHARE * total:
        return True
    is_collection = len(inside) >= MANY_FOLDERS and 2 * here > total
    return is_collection and here >= CONTAINER_SHARE * (here + outside_totals.preexisting)
