"""Finding the folders that lie above nearly all of a library. Everything here is pure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...storage.scanned.folders import Contents, Folder
from ..paths import within

# A folder with this share of the tracks says nothing about any of them.
CONTAINER_SHARE = 0.9
# A container stays one down to this share, so that a few tastes beside it change nothing.
LASTING_SHARE = 0.6
# With tracks in this many folders it is a collection, even beside an inbox of up to its own size.
MANY_FOLDERS = 9
# From these sizes on it is too large for a crate, even if filled by hand or without subfolders.
TOO_MANY_FOLDERS = 50
TOO_MANY_LOOSE_TRACKS = 500


@dataclass(frozen=True, slots=True)
class _Totals:
    """Sums over some folders. `unsorted` tracks lie in an inbox or were filed on a suggestion."""

    tracks: int
    unsorted: int
    moved: int
    pending: int

    @classmethod
    def of(cls, folders: Sequence[Contents]) -> "_Totals":
        return cls(
            tracks=sum(f.tracks for f in folders),
            unsorted=sum(f.tracks if f.in_inbox else f.guessed for f in folders),
            moved=sum(f.moved for f in folders if not f.in_inbox),
            pending=sum(f.pending for f in folders),
        )

    @property
    def standing(self) -> int:
        """The tracks that lie outside an inbox, and that nobody has been seen to put there."""
        return self.tracks - self.unsorted - self.moved


def is_container(folder: Folder, library: Sequence[Contents], growing: Collection[int]) -> bool:
    """Say whether a folder is a container, given the contents of every folder.

    `growing` are the taste folders that tracks have just entered. Like the moves that are on
    record, that shows a folder in use as a taste, however little else the library holds.
    """
    inside = [contents for contents in library if within(contents.path, folder.path)]
    outside = [contents for contents in library if not within(contents.path, folder.path)]
    held, rest = _Totals.of(inside), _Totals.of(outside)
    # A first scan lists folder after folder, so only a container that has been heard is lasting.
    if folder.container and 2 * held.pending < held.tracks:
        rivals = _Totals.of([contents for contents in outside if contents.filed]).standing
        return held.standing >= LASTING_SHARE * (held.standing + rivals)
    loose = sum(contents.tracks for contents in inside if contents.path == folder.path)
    if (len(inside) < 2 or 2 * loose > held.tracks) and loose < TOO_MANY_LOOSE_TRACKS:
        return False
    if folder.id in growing:
        return False
    brought = sum(contents.guessed for contents in inside)
    brought += held.moved if len(inside) < TOO_MANY_FOLDERS else 0
    found, everything = held.tracks - brought, held.tracks + rest.tracks
    if found >= CONTAINER_SHARE * everything:
        return True
    is_collection = len(inside) >= MANY_FOLDERS and 2 * found > everything
    return is_collection and found >= CONTAINER_SHARE * (found + rest.standing)
