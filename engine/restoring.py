"""Finding a backup's tracks and folders in a library, where they may have other names."""

import os
from collections import Counter
from collections.abc import Callable, Sequence

from ..storage import facts, restoring
from ..storage.database import Database
from ..storage.restoring import Restored
from ..storage.scanned import files, folders
from ..storage.scanned.files import TrackFile
from ..storage.scanned.folders import Folder
from ..storage.user_data import history, lessons
from .identity import MatchedPair, content_rules, match_files, with_fingerprints, with_recordings
from .paths import ancestors, path_after_renames

# Two folders are one if they share this much of the tracks that lie below either (Jaccard index).
SAME_FOLDER_SHARE = 0.5


def restore(db: Database, backup: Database, now: float) -> Restored:
    """Merge a scratch copy of a backup into a library whose files have all been analysed."""
    root, saved_folders = facts.root(db), folders.every(backup)
    saved = with_fingerprints(backup, files.every(backup))
    pairs = _match_tracks(
        saved,
        with_fingerprints(db, files.every(db)),
        history.tracks_with_history(backup, (track.track for track in saved)),
    )
    renamed = renamed_folders(
        saved_folders,
        [(old, new) for old, new in pairs if not new.missing_at],
        exists=lambda path: os.path.lexists(os.path.join(root, path)),
    )
    lessons.follow_renames(backup, lambda path: path_after_renames(path, renamed))
    return restoring.merge(
        db,
        backup,
        tracks={old.track: new.track for old, new in pairs},
        folders={folder.id: path_after_renames(folder.path, renamed) for folder in saved_folders},
        now=now,
    )


def _match_tracks(
    saved: list[TrackFile], current: list[TrackFile], precious: set[int]
) -> list[MatchedPair]:
    """Pair saved tracks with current ones, those that are present first.

    Several copies that are `precious`, in that they have a history, may all go to one track.
    """
    saved, current = with_recordings(saved, current)
    present = [track for track in current if not track.missing_at]
    missing = [track for track in current if track.missing_at]
    # Each copy first takes the track that is at its own path, even if that is missing by now.
    in_place = match_files(saved, current, content_rules(lambda old, new: old.path == new.path))
    unmatched = {track.track for track in in_place.found}
    pairs, left = in_place.pairs, in_place.known
    for tracks in (present, missing):
        matched = match_files(left, [t for t in tracks if t.track in unmatched], content_rules())
        pairs, left = pairs + matched.pairs, matched.known
    left = [track for track in left if track.track in precious]
    while (matched := match_files(left, present, content_rules())).pairs:
        pairs, left = pairs + matched.pairs, matched.known
    return pairs


def renamed_folders(
    saved: Sequence[Folder], pairs: Sequence[MatchedPair], exists: Callable[[str], bool]
) -> dict[str, str]:
    """Return the new path of each saved folder whose tracks now lie in a folder of another name."""
    sizes_then: Counter[str] = Counter()
    sizes_now: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    equally_deep: Counter[tuple[str, str]] = Counter()  # tracks as far below the one as the other
    for (then, now), count in Counter((old.folder, new.folder) for old, new in pairs).items():
        sizes_then.update(dict.fromkeys(ancestors(then), count))
        sizes_now.update(dict.fromkeys(ancestors(now), count))
        shared.update({(old, new): count for old in ancestors(then) for new in ancestors(now)})
        upwards = zip(reversed(ancestors(then)), reversed(ancestors(now)), strict=False)
        equally_deep.update(dict.fromkeys(upwards, count))
    inboxes = {folder.path for folder in saved if folder.role == "inbox"}

    def stayed(path: str) -> bool:
        """An inbox that was emptied is still the inbox, but another name may have been reused."""
        return shared[path, path] > 0 or (exists(path) and (path in inboxes or not sizes_now[path]))

    def likeness(pair: tuple[str, str]) -> tuple[float, bool, int]:
        old, new = pair
        overlap = shared[pair] / (sizes_then[old] + sizes_now[new] - shared[pair])
        same_name = os.path.basename(old) == os.path.basename(new)
        return overlap, same_name, equally_deep[pair]

    renamed: dict[str, str] = {}
    taken = {path for path in sizes_then if stayed(path)}
    settled = set(taken)
    for old, new in sorted(shared, key=likeness, reverse=True):
        if old not in settled and new not in taken and likeness((old, new))[0] >= SAME_FOLDER_SHARE:
            renamed[old] = new
            settled.add(old)
            taken.add(new)
    return renamed
