"""Restoring a backup, whose tracks and folders may have other paths in the library."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..storage import facts, restoring
from ..storage.database import Database
from ..storage.restoring import Restored
from ..storage.scanned import files, folders
from ..storage.scanned.files import TrackFile
from ..storage.scanned.folders import Folder
from ..storage.user_data import history
from .folders import follow_renames
from .identity import (
    MatchedPair,
    content_rules,
    match_files,
    replace_whole_images,
    with_fingerprints,
    with_recordings,
)
from .paths import ancestors, path_after_renames

# A saved folder and a current one are the same folder if they have at least this share of their
# tracks in common (the Jaccard index).
SAME_FOLDER_SHARE = 0.5


def restore(db: Database, backup: Database, now: float) -> Restored:
    """Merge a backup into a library whose files have all been analysed.

    `backup` is modified, so it must be a temporary copy.
    """
    root, saved_folders = facts.root(db), folders.every(backup)
    saved = with_fingerprints(backup, files.every(backup))
    pairs = _match_tracks(
        saved,
        with_fingerprints(db, files.every(db)),
        history.tracks_with_history(backup, (track.track for track in saved)),
    )
    renamed = renamed_folders(
        saved_folders,
        [pair for pair in pairs if not pair.found.missing_at],
        exists=lambda path: os.path.lexists(os.path.join(root, path)),
    )
    follow_renames(backup, renamed)
    restored = restoring.merge(
        db,
        backup,
        tracks={old.track: new.track for old, new in pairs},
        folders={folder.id: path_after_renames(folder.path, renamed) for folder in saved_folders},
        now=now,
    )
    with db.writing():
        images = replace_whole_images(db)
    return replace(restored, absent=max(restored.absent - images, 0))


def _match_tracks(
    saved: list[TrackFile], current: list[TrackFile], with_history: set[int]
) -> list[MatchedPair]:
    """Pair the backup's tracks with the library's by content, preferring present ones.

    Pairs are one to one, except that several saved copies whose ids are in `with_history` may all
    be paired with one track, so that no history is lost.
    """
    saved, current = with_recordings(saved, current)
    present = [track for track in current if not track.missing_at]
    missing = [track for track in current if track.missing_at]
    # Each saved track first takes the track at the same path, even if that one is missing.
    same_path = match_files(saved, current, content_rules(lambda old, new: old.path == new.path))
    unmatched = {track.track for track in same_path.unmatched_files}
    pairs, remaining = same_path.pairs, same_path.unmatched_tracks
    for tracks in (present, missing):
        matched = match_files(
            remaining, [t for t in tracks if t.track in unmatched], content_rules()
        )
        pairs, remaining = pairs + matched.pairs, matched.unmatched_tracks
    remaining = [track for track in remaining if track.track in with_history]
    while (matched := match_files(remaining, present, content_rules())).pairs:
        pairs, remaining = pairs + matched.pairs, matched.unmatched_tracks
    return pairs


def renamed_folders(
    saved: Sequence[Folder], pairs: Sequence[MatchedPair], exists: Callable[[str], bool]
) -> dict[str, str]:
    """Return the current path, by saved path, of each folder that was renamed since the backup.

    A folder is recognised by the tracks below it. `pairs` match the saved tracks with the present
    ones, and `exists` says whether a path is on disk.
    """
    old_sizes: Counter[str] = Counter()
    new_sizes: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    # For a saved and a current folder, the number of shared tracks at the same depth below both.
    equally_deep: Counter[tuple[str, str]] = Counter()
    track_counts = Counter((old.folder, new.folder) for old, new in pairs)
    for (old_folder, new_folder), count in track_counts.items():
        old_paths, new_paths = ancestors(old_folder), ancestors(new_folder)
        old_sizes.update(dict.fromkeys(old_paths, count))
        new_sizes.update(dict.fromkeys(new_paths, count))
        shared.update({(old, new): count for old in old_paths for new in new_paths})
        upwards = zip(reversed(old_paths), reversed(new_paths), strict=False)
        equally_deep.update(dict.fromkeys(upwards, count))
    inboxes = {folder.path for folder in saved if folder.role == "inbox"}

    def kept_its_path(path: str) -> bool:
        """Say whether a saved folder is still at its path.

        It is if some of its tracks are still there. It also is if the path exists, unless other
        saved tracks have moved in, which shows that the name was reused. An inbox is expected to
        get other tracks, so it only has to exist.
        """
        return shared[path, path] > 0 or (exists(path) and (path in inboxes or not new_sizes[path]))

    def match_quality(pair: tuple[str, str]) -> tuple[float, bool, int]:
        old, new = pair
        overlap = shared[pair] / (old_sizes[old] + new_sizes[new] - shared[pair])
        same_name = os.path.basename(old) == os.path.basename(new)
        return overlap, same_name, equally_deep[pair]

    renamed: dict[str, str] = {}
    used_new_paths = {path for path in old_sizes if kept_its_path(path)}
    used_old_paths = set(used_new_paths)
    for old, new in sorted(shared, key=match_quality, reverse=True):
        if (
            old not in used_old_paths
            and new not in used_new_paths
            and match_quality((old, new))[0] >= SAME_FOLDER_SHARE
        ):
            renamed[old] = new
            used_old_paths.add(old)
            used_new_paths.add(new)
    return renamed
