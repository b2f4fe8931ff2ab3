"""Storing the audio hash and the tags that were read from files, and acting on them.

The hash shows whether a file was only retagged, holds another recording, or is a copy.
"""

from ...storage.database import Database
from ...storage.scanned import analyses, files, relinks, sound_hashes, tags
from ...storage.scanned.files import TrackFile
from ...storage.user_data import history
from ..folders import FolderTree, Move, learn_from_manual_moves
from ..identity import relink_from_mirrors, relink_replaced, replace_whole_images
from .file_tracks import probes_by_track
from .jobs import Probe


def store_probes(db: Database, probes: dict[int, Probe], now: float) -> None:
    """Store the probe of each track's file, given by track id, and draw the consequences.

    Folder roles are inferred again, missing tracks are relinked to the files that hold their sound,
    and copies in taste folders become lessons.
    """
    for probe in probes.values():
        if probe.former_sound:
            sound_hashes.replace(db, probe.former_sound, probe.sound)
    has_images = any(probe.songs for probe in probes.values())
    folder_tree, probes = FolderTree(db), probes_by_track(db, probes, now)
    old_tags = tags.of(db, probes)
    new: list[int] = []
    retagged: list[int] = []
    before = files.by_ids(db, probes)
    for file in before:
        probe = probes[file.track]
        if (file.sound, old_tags.get(file.track)) == (probe.sound, probe.tags):
            analyses.set_sound(db, file.track, probe.sound)
        elif file.sound == probe.sound:
            retagged.append(_store(db, file.track, probe))
        elif _holds_another_track(db, file, probe.sound):
            new.append(_store(db, relinks.detach(db, file.track, now), probe))
        else:
            new.append(_store(db, track_for_other_sound(db, file, now), probe))
    files.touch(db, new + retagged)
    if has_images:
        replace_whole_images(db)
    # Inferring roles counts the whole library, which a mere rereading of tags must not repeat.
    if new or retagged or has_images or not all(file.analysed for file in before):
        folder_tree.refresh_roles(
            entered={file.folder for file in files.by_ids(db, new)},
            retagged={file.folder for file in files.by_ids(db, retagged)},
        )
    new = sorted(set(new) - relinks.return_to_former_files(db, new, now))
    relink_replaced(db, [*probes, *new])
    relink_from_mirrors(db, new, now)
    _learn_from_copies(db, folder_tree, new)


def track_for_other_sound(db: Database, file: TrackFile, now: float) -> int:
    """Return the id of the track to use for a file that may hold another recording than before.

    A track with history is marked as missing, and the file gets a new track. The two are merged
    again if their fingerprints turn out to match. A track without history, such as a download that
    keeps growing, simply keeps its file.
    """
    if file.sound and history.tracks_with_history(db, [file.track]):
        return relinks.detach(db, file.track, now)
    return file.track


def _store(db: Database, track: int, probe: Probe) -> int:
    tags.save(db, track, probe.tags)
    analyses.set_sound(db, track, probe.sound)
    return track


def _holds_another_track(db: Database, file: TrackFile, sound: bytes) -> bool:
    """Say whether an analysed track's file has come to hold the sound of another track.

    That other track must be missing, or its file must have changed, as when two files are swapped.
    """
    others = files.by_sound(db, sound) if file.analysed else []
    return any(
        (other.missing_at or not other.probed) and other.path != file.path for other in others
    )


def _learn_from_copies(db: Database, folder_tree: FolderTree, tracks: list[int]) -> None:
    """Record a lesson for each copy in a taste folder that was made after its original was seen."""
    moves = []
    for copy in files.by_ids(db, tracks):
        same_sound = [f for f in files.by_sound(db, copy.sound or b"") if not f.missing_at]
        if same_sound and same_sound[0].added_at < min(copy.added_at, copy.stat.ctime / 1e9):
            before, after = (folder_tree.chain(file.folder) for file in (same_sound[0], copy))
            moves.append(Move(copy.track, before, after, copy.added_at))
    learn_from_manual_moves(db, (move for move in moves if move.taste_folder), given_by="copy")
