"""Relinking a missing track to another file that holds its recording, with its id and history.

That file has been a track of its own since it was found, and the missing track absorbs that one.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ...audio.facets import FACET_VERSIONS
from ...storage.database import Database
from ...storage.scanned import analyses, files, fingerprints
from ...storage.scanned.files import TrackFile
from ...storage.user_data import history
from ..disk import Reachability
from ..folders import FolderTree, Move, learn_from_manual_moves
from .content_matching import content_rules
from .matching import MatchedPair, match_files

# A copy whose original is deleted within this time was a move.
COPY_WINDOW_S = 60.0


def relink_replaced(db: Database, tracks: Iterable[int]) -> None:
    """Relink missing tracks to the files that replaced them, and learn from that as from a move.

    `tracks` have just gone missing, or have just been probed or analysed.
    """
    if not files.any_missing(db):
        return
    reach = Reachability(db)

    def replaces(known: TrackFile, found: TrackFile) -> bool:
        went = known.missing_at or 0.0
        if found.added_at <= known.added_at or found.added_at < went - COPY_WINDOW_S:
            return False
        return found.added_at >= went or reach.is_deleted(known)

    while pairs := _pairs(db, tracks, replaces):
        folder_tree = FolderTree(db)
        for known, found in pairs:
            history.drop_copy_lesson(db, found.track)
            files.absorb(db, known.track, found.track)
        moves = [
            Move(
                known.track,
                folder_tree.chain(known.folder),
                folder_tree.chain(f.folder),
                f.added_at,
            )
            for known, f in pairs
            if not f.guessed
        ]
        learn_from_manual_moves(db, moves)
        # The file that a track has just been given may be missing too, and have been replaced.
        tracks = [known.track for known, _ in pairs]


def relink_to_copies(db: Database) -> None:
    """Relink the tracks that were deleted to copies that were made earlier, which teaches nothing.

    This waits until every file is analysed, since a new one may be the track itself under other
    tags, and is then the better match.
    """
    if not files.any_newly_missing(db) or analyses.any_pending(db, ()):
        return
    tracks, reach = files.take_newly_missing(db), Reachability(db)
    with_history = history.tracks_with_history(db, tracks)

    def is_copy(known: TrackFile, found: TrackFile) -> bool:
        # Of two files that one scan found, the copy is the one that was written later.
        found_together = found.added_at == known.added_at and known.track in with_history
        later = found.added_at > known.added_at or (
            found_together and found.stat.ctime >= known.stat.ctime
        )
        return later and not found.missing_at and reach.is_deleted(known)

    for known, found in _pairs(db, tracks, is_copy):
        files.absorb(db, known.track, found.track)


def with_fingerprints(db: Database, tracks: list[TrackFile]) -> list[TrackFile]:
    stored = fingerprints.of(db, (track.track for track in tracks), FACET_VERSIONS["fingerprint"])
    return [replace(track, fingerprint=stored.get(track.track)) for track in tracks]


def _pairs(
    db: Database, tracks: Iterable[int], eligible: Callable[[TrackFile, TrackFile], bool]
) -> list[MatchedPair]:
    """Match the missing tracks among these and their look-alikes with the files among them."""
    related = files.with_look_alikes(db, tracks)
    if len(related) < 2 or not any(track.missing_at for track in related):
        return []
    related = with_fingerprints(db, related)
    # A file that has changed may turn out to have lost its sound, as when two files are swapped.
    in_doubt = {track.sound for track in related if not track.probed and not track.missing_at}
    pairs = match_files(
        known=[track for track in related if track.missing_at],
        found=[track for track in related if track.sound and track.sound not in in_doubt],
        rules=content_rules(lambda known, found: known is not found and eligible(known, found)),
    ).pairs
    # A track cannot absorb one and be absorbed at once, so the latter waits for the next round.
    absorbing = {known.track for known, _ in pairs}
    return [(known, found) for known, found in pairs if found.track not in absorbing]
