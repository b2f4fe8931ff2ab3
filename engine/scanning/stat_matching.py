"""Deciding from their stats which files are which tracks. Everything here is pure."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...storage.scanned.files import TrackFile
from ..identity import MatchedPair, MatchRule, match_files
from ..paths import ancestors


@dataclass(frozen=True)
class Changes:
    added: Sequence[TrackFile] = ()
    changed: Sequence[MatchedPair] = ()
    moved: Sequence[MatchedPair] = ()
    missing: Sequence[TrackFile] = ()
    remounted: Sequence[MatchedPair] = ()  # untouched files whose disk has been mounted again


def _path_size_mtime(file: TrackFile) -> tuple[str, int, int]:
    return file.path, file.stat.size, file.stat.mtime


# An inode alone is no identity, since file systems reuse them at once.
_RULES = (
    # The file is where it was. Its inode may differ after a new mount.
    MatchRule(_path_size_mtime),
    # It was renamed.
    MatchRule(lambda file: (file.stat.inode, file.stat.size, file.stat.mtime)),
    # It was moved from another file system.
    MatchRule(lambda file: (file.name, file.stat.size, file.stat.mtime)),
    # It was rewritten. Probing it will tell whether it still holds the same music.
    MatchRule(lambda file: file.path, lambda known, _: known.missing_at is None),
)


def reconcile(
    known: Iterable[TrackFile],
    found: Iterable[TrackFile],
    has_new_inode: Callable[[str], bool] = lambda folder: False,
) -> Changes:
    """Compare the tracks that are not as they were stored with the files that no track explains.

    `has_new_inode` tells whether a folder's inode differs from the stored one, as it does after
    each mount on exFAT and rclone.
    """
    matched = match_files(known, found, _RULES)
    changed, moved, remounted = [], [], []
    for track, file in matched.pairs:
        if track.path != file.path:
            moved.append((track, file))
        elif _path_size_mtime(track) == _path_size_mtime(file) and (
            track.stat.ctime == file.stat.ctime or has_new_inode(file.folder)
        ):
            remounted.append((track, file))
        else:
            changed.append((track, file))
    missing = [track for track in matched.known if track.missing_at is None]
    return Changes(matched.found, changed, moved, missing, remounted)


def relocated_folders(
    moved: Iterable[MatchedPair],
    before: Callable[[str], int | None],
    after: Mapping[str, int],
    is_gone: Callable[[str], bool],
) -> dict[str, str]:
    """Return the new path of each folder that was itself renamed or moved, with its tracks.

    `before` and `after` give the inodes of the folders that were known and that were found.
    """
    votes: Counter[tuple[str, str]] = Counter()
    for was, now in moved:
        ways = (reversed(ancestors(file.folder)) for file in (was, now))
        votes.update(zip(*ways, strict=False))
    relocated: dict[str, str] = {}
    taken = set()
    for (old, new), _ in votes.most_common():
        if (
            old == new
            or before(old) is None
            or new not in after
            or old in relocated
            or new in taken
        ):
            continue
        # A folder that was copied to another disk has a new inode, but keeps its name or its place.
        is_alike = any(part(old) == part(new) for part in (os.path.dirname, os.path.basename))
        if before(old) == after[new] or (is_alike and is_gone(old) and before(new) is None):
            relocated[old] = new
            taken.add(new)
    return relocated
