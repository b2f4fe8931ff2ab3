"""Relinking a missing track to another file that holds its recording, with its id and history.

The other file has been a track of its own since it was found. The missing track absorbs that
track, which means that it takes over the file and the history, and the other id ends.
"""

import time
from collections.abc import Callable, Collection, Iterable

from ...audio.fingerprint import DURATION_TOLERANCE_SECONDS, DURATION_TOLERANCE_SHARE
from ...storage.database import Database
from ...storage.scanned import analyses, files, relinks
from ...storage.scanned.files import TrackFile
from ...storage.user_data import history
from ..disk import Reachability
from ..folders import FolderTree, Move, learn_from_manual_moves
from .content_matching import content_rules
from .fingerprinting import with_fingerprints, with_recordings
from .matching import MatchedPair, match_files

# A copy whose original is deleted within this time was a move.
COPY_WINDOW_S = 60.0
# For this long, a missing track is compared with every new file of its length, whatever the tags.
RECENTLY_MISSING_S = 24 * 3600.0

_Eligible = Callable[[TrackFile, TrackFile], bool]


def relink_replaced(db: Database, tracks: Collection[int], *, analysed: bool = False) -> None:
    """Relink missing tracks to files that came at about the time they went, or later.

    `tracks` have just gone missing, or have just been probed or `analysed`. If the missing track's
    file was deleted, this counts as a move, and may be a lesson.
    """
    if not tracks or not files.any_missing(db):
        return
    reachability = Reachability(db)

    def replaces(known: TrackFile, found: TrackFile) -> bool:
        went = known.missing_at or 0.0
        if found.added_at <= known.added_at or found.added_at < went - COPY_WINDOW_S:
            return False
        return found.added_at >= went or reachability.is_deleted(known)

    recent = relinks.missing_since(db, time.time() - RECENTLY_MISSING_S) if analysed else []
    same_length = history.tracks_with_history(db, recent)
    while pairs := _matching_pairs(db, tracks, same_length, replaces):
        folder_tree, moves = FolderTree(db), []
        for known, found in pairs:
            before, after = folder_tree.chain(known.folder), folder_tree.chain(found.folder)
            if not reachability.is_deleted(known) or any(f.transcoded for f in after):
                relinks.absorb_for_now(db, known.track, found.track)
                continue
            history.drop_copy_lesson(db, found.track)
            relinks.absorb(db, known.track, found.track)
            if not found.guessed:
                moves.append(Move(known.track, before, after, found.added_at))
        learn_from_manual_moves(db, moves)
        # The file that a track has just been given may be missing too, and have been replaced.
        tracks, same_length = [known.track for known, _ in pairs], set()


def relink_to_copies(db: Database) -> None:
    """Relink the tracks that were deleted to copies that were made earlier, which teaches nothing.

    This waits until every file is analysed, since a new one may be the track itself under other
    tags, and is then the better match.
    """
    if not relinks.any_newly_missing(db) or analyses.any_pending(db, ()):
        return
    reachability = Reachability(db)
    missing = files.by_ids(db, relinks.take_newly_missing(db))
    deleted = {track.track for track in missing if reachability.is_deleted(track)}
    with_history = history.tracks_with_history(db, deleted)

    def is_copy(known: TrackFile, found: TrackFile) -> bool:
        # Of two files that one scan found, the copy is the one that was written later.
        found_together = found.added_at == known.added_at and known.track in with_history
        later = found.added_at > known.added_at or (
            found_together and found.stat.ctime >= known.stat.ctime
        )
        return later and not found.missing_at and known.track in deleted

    same_length = relinks.later_of_same_length(
        db, with_history, DURATION_TOLERANCE_SECONDS, DURATION_TOLERANCE_SHARE
    )
    for known, found in _matching_pairs(db, deleted, same_length, is_copy):
        relinks.absorb_for_now(db, known.track, found.track)


def _matching_pairs(
    db: Database, tracks: Iterable[int], others: Collection[int], eligible: _Eligible
) -> list[MatchedPair]:
    """Pair missing tracks with files, among these tracks and those that resemble them.

    The `others` share no tag, name or sound with them, and are compared by fingerprint alone.
    """
    related = {track.track: track for track in relinks.with_look_alikes(db, tracks)}
    related |= {track.track: track for track in files.by_ids(db, others)}
    if len(related) < 2 or not any(track.missing_at for track in related.values()):
        return []
    candidates = with_fingerprints(db, list(related.values()))
    if others:
        (candidates,) = with_recordings(candidates)
    # A file that has changed may turn out to have lost its sound, as when two files are swapped.
    in_doubt = {track.sound for track in candidates if not track.probed and not track.missing_at}
    pairs = match_files(
        known=[track for track in candidates if track.missing_at],
        found=[track for track in candidates if track.sound and track.sound not in in_doubt],
        rules=content_rules(lambda known, found: known is not found and eligible(known, found)),
    ).pairs
    # A track cannot absorb one and be absorbed at once, so the latter waits for the next round.
    absorbing = {known.track for known, _ in pairs}
    return [(known, found) for known, found in pairs if found.track not in absorbing]
