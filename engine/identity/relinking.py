"""Relinking a missing track to another file with its recording, so it keeps its id and history.

A scan has already added the other file as a separate track. The missing track absorbs that track:
it takes over the file and the history, and the other track is deleted.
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
from .fingerprint_loading import with_fingerprints, with_recordings
from .matching import MatchedPair, match_files
from .same_recording_rules import content_rules

# If an original is deleted within this many seconds of being copied, the two count as a move.
COPY_WINDOW_S = 60.0
# For this many seconds after it goes missing, a track with history is compared with every new file
# of the same length, whatever the tags. The limit keeps the number of comparisons small.
RECENTLY_MISSING_S = 24 * 3600.0

_Eligible = Callable[[TrackFile, TrackFile], bool]


def is_deliberate(move: Move, known: TrackFile, found: TrackFile) -> bool:
    """Say whether a `known` track's move to the file `found` shows where the user wants it.

    Outside the taste folders, that takes the same audio and no long absence. Otherwise the music
    was downloaded or ripped again, and lies where all new music arrives.
    """
    is_prompt = move.at - (known.missing_at or move.at) <= COPY_WINDOW_S
    is_same_audio = found.sound in (None, known.sound)  # A scan has not read the file yet.
    return move.taste_folder is not None or (is_prompt and is_same_audio)


def relink_replaced(db: Database, tracks: Collection[int], *, analysed: bool = False) -> None:
    """Relink missing tracks to files that appeared shortly before they went missing, or later.

    `tracks` are the ids of tracks that have just gone missing, or whose tags have just been read.
    With `analysed`, they have just been analysed instead. If the missing track's file was deleted,
    the relinking counts as a move, and may give a lesson.
    """
    if not tracks or not files.any_missing(db):
        return
    reachability = Reachability(db)

    def replaces(known: TrackFile, found: TrackFile) -> bool:
        missing_at = known.missing_at or 0.0
        if found.added_at <= known.added_at or found.added_at < missing_at - COPY_WINDOW_S:
            return False
        return found.added_at >= missing_at or reachability.is_deleted(known)

    recent = relinks.missing_since(db, time.time() - RECENTLY_MISSING_S) if analysed else []
    same_length = history.tracks_with_history(db, recent)
    while pairs := _matching_pairs(db, tracks, same_length, replaces):
        folder_tree, moves = FolderTree(db), []
        for known, found in pairs:
            before, after = folder_tree.chain(known.folder), folder_tree.chain(found.folder)
            if not reachability.is_deleted(known) or any(f.transcoded for f in after):
                relinks.absorb_provisionally(db, known.track, found.track)
                continue
            history.drop_copy_lesson(db, found.track)
            relinks.absorb(db, known.track, found.track)
            move = Move(known.track, before, after, found.added_at)
            if not found.guessed and is_deliberate(move, known, found):
                moves.append(move)
        learn_from_manual_moves(db, moves)
        # The file that a track has just taken over may itself be missing and have a replacement.
        tracks, same_length = [known.track for known, _ in pairs], set()


def relink_to_copies(db: Database) -> None:
    """Relink tracks whose files were deleted to copies that already existed. No lesson results.

    This does nothing until every file is analysed. A new file may be the deleted one with other
    tags, and would then be a better match than an old copy.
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
        relinks.absorb_provisionally(db, known.track, found.track)


def relink_from_mirrors(db: Database, tracks: Collection[int], now: float) -> None:
    """Relink tracks that fell back on a mirror's copy to new files that hold their recordings.

    `tracks` are the ids of tracks whose files have just been read or analysed. No lesson results.
    """
    if not tracks or not relinks.any_former_file(db):
        return
    folder_tree, new = FolderTree(db), set(tracks)

    def in_mirror(file: TrackFile) -> bool:
        return any(folder.transcoded for folder in folder_tree.chain(file.folder))

    present = [file for file in relinks.with_related_tracks(db, new) if not file.missing_at]
    fallen_back = relinks.former_paths(db, (file.track for file in present))
    waiting = [file for file in present if file.track in fallen_back and in_mirror(file)]
    if not waiting:
        return
    arrived = [file for file in present if file.track in new and not in_mirror(file)]
    for known, found in match_files(
        with_fingerprints(db, waiting),
        with_fingerprints(db, arrived),
        content_rules(lambda known, found: found.added_at > known.added_at),
    ).pairs:
        relinks.leave_copy(db, known.track, found.track, now)


def _matching_pairs(
    db: Database, tracks: Iterable[int], others: Collection[int], eligible: _Eligible
) -> list[MatchedPair]:
    """Pair missing tracks with files that hold their recordings, as far as `eligible` allows.

    The candidates are `tracks`, the tracks that share a sound, a song or a file name with one of
    them, and `others`, which need have nothing in common with them and are compared by fingerprint.
    """
    related = {track.track: track for track in relinks.with_related_tracks(db, tracks)}
    related |= {track.track: track for track in files.by_ids(db, others)}
    if len(related) < 2 or not any(track.missing_at for track in related.values()):
        return []
    candidates = with_fingerprints(db, list(related.values()))
    if others:
        (candidates,) = with_recordings(candidates)
    # The stored sound of a file that has changed and has not been read again may be wrong, as when
    # two files have swapped their contents.
    unverified_sounds = {
        track.sound for track in candidates if not track.probed and not track.missing_at
    }
    pairs = match_files(
        known=[track for track in candidates if track.missing_at],
        found=[
            track for track in candidates if track.sound and track.sound not in unverified_sounds
        ],
        rules=content_rules(lambda known, found: known is not found and eligible(known, found)),
    ).pairs
    # A track cannot absorb another and be absorbed in the same round, so the second pair is left
    # for the caller's next round.
    absorbing = {known.track for known, _ in pairs}
    return [pair for pair in pairs if pair.found.track not in absorbing]
