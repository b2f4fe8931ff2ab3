"""Matching files with stored tracks by path, inode, size and times. Nothing here does I/O."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...storage.scanned.files import TrackFile
from ..identity import MatchedPair, MatchRule, match_files
from ..paths import ancestors


@dataclass(frozen=True)
class ScanChanges:
    """The differences between the files on disk and the stored tracks.

    `added` are new files, and `missing` are tracks whose files are gone. `changed` files were
    rewritten at the same path, and `moved` files have another path. `remounted` files are
    unchanged, but have a new inode or have reappeared because their disk was mounted again.
    """

    added: Sequence[TrackFile] = ()
    changed: Sequence[MatchedPair] = ()
    moved: Sequence[MatchedPair] = ()
    missing: Sequence[TrackFile] = ()
    remounted: Sequence[MatchedPair] = ()


def _path_size_mtime(file: TrackFile) -> tuple[str, int, int]:
    return file.path, file.stat.size, file.stat.mtime


def _rules(is_deleted: Callable[[TrackFile], bool]) -> list[MatchRule]:
    """Return the rules in the order in which they are tried.

    None uses the inode alone, since file systems give the inode of a deleted file to the next new
    one.
    """
    return [
        # The file is where it was. Its inode may differ after a new mount.
        MatchRule(_path_size_mtime),
        # It was renamed.
        MatchRule(lambda file: (file.stat.inode, file.stat.size, file.stat.mtime)),
        # It was moved from another file system, or its disk is mounted at another path. A copy of a
        # file that is only out of reach may have its mtime too, but never its ctime.
        MatchRule(
            lambda file: (file.name, file.stat.size, file.stat.mtime),
            lambda known, found: known.stat.ctime == found.stat.ctime or is_deleted(known),
        ),
        # It was rewritten. Reading it later will show whether it still holds the same music.
        MatchRule(lambda file: file.path, lambda known, _: known.missing_at is None),
    ]


def reconcile(
    known: Iterable[TrackFile],
    found: Iterable[TrackFile],
    has_new_inode: Callable[[str], bool] = lambda folder: False,
    is_deleted: Callable[[TrackFile], bool] = lambda track: True,
) -> ScanChanges:
    """Decide which files were added, changed, moved or remounted, and which tracks are missing.

    `known` are the tracks whose files are not as stored, including tracks that were already
    missing. `found` are the files that no stored track describes exactly. `has_new_inode` says
    whether a folder's inode differs from the stored one, as it does after each mount on exFAT and
    rclone. `is_deleted` says whether a track's file is gone, and not just out of reach.
    """
    # The songs of an image share its fate, so one of them is matched for all.
    by_file = defaultdict(list)
    for track in known:
        by_file[(track.path, track.stat, track.missing_at) if track.part else track.track].append(
            track
        )
    tracks_of = {tracks[0].track: tracks for tracks in by_file.values()}
    matched = match_files((tracks[0] for tracks in by_file.values()), found, _rules(is_deleted))
    changed, moved, remounted = [], [], []
    for pair in (MatchedPair(t, file) for one, file in matched.pairs for t in tracks_of[one.track]):
        track, file = pair
        if track.path != file.path:
            moved.append(pair)
        elif _path_size_mtime(track) == _path_size_mtime(file) and (
            track.stat.ctime == file.stat.ctime or has_new_inode(file.folder)
        ):
            remounted.append(pair)
        else:
            changed.append(pair)
    missing = [
        t
        for one in matched.unmatched_tracks
        if one.missing_at is None
        for t in tracks_of[one.track]
    ]
    return ScanChanges(matched.unmatched_files, changed, moved, missing, remounted)


def relocated_folders(
    moved: Iterable[MatchedPair],
    stored_inode: Callable[[str], int | None],
    current_inodes: Mapping[str, int],
    is_gone: Callable[[str], bool],
) -> dict[str, str]:
    """Return the new path, by old path, of each folder that was renamed or moved as a whole.

    `moved` are the tracks that have a new path. `stored_inode` returns the inode of a stored
    folder, or None if the path is unknown. `current_inodes` has the inodes of the folders that the
    walk found, and `is_gone` says whether a folder has disappeared.
    """
    track_counts: Counter[tuple[str, str]] = Counter()
    for track, moved_file in moved:
        upwards = (reversed(ancestors(file.folder)) for file in (track, moved_file))
        track_counts.update(zip(*upwards, strict=False))
    relocated: dict[str, str] = {}
    taken = set()
    for (old, new), _ in track_counts.most_common():
        if (
            old == new
            or stored_inode(old) is None
            or new not in current_inodes
            or old in relocated
            or new in taken
        ):
            continue
        # A folder that was moved to another disk has a new inode, but keeps its name or its parent.
        is_alike = any(part(old) == part(new) for part in (os.path.dirname, os.path.basename))
        if stored_inode(old) == current_inodes[new] or (
            is_alike and is_gone(old) and stored_inode(new) is None
        ):
            relocated[old] = new
            taken.add(new)
    return relocated
