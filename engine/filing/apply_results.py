"""Storing what a filing or an undo did on disk, and adding or retracting its lesson."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...conventions.cue_paths import is_cue_sheet
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import cue_sheets, files, folders, image_songs, tags
from ...storage.scanned.files import Stat, TrackFile
from ...storage.user_data import history, journal, move_lessons
from ...storage.user_data.journal import Filing, Transfer
from ..catalog import folder_name_kind
from ..disk import Walker
from ..folders import FolderTree, Move, learn_from_filing
from ..identity import MatchedPair
from ..paths import ancestors
from ..scanning import (
    ScanChanges,
    apply_scan_changes,
    read_changed_sheets,
    record_folder_disks,
    record_sheets,
)


def apply_filing_results(db: Database, filing: Filing, results: Sequence[Transfer]) -> None:
    """Update the journal, the tracks and the lessons after a filing or an undo was carried out.

    `results` are the transfers that were attempted, each with its `done` and `error`.
    """
    stored = files.by_ids(db, (transfer.track or 0 for transfer in results))
    known, guessed = {f.track for f in stored}, {f.track for f in stored if f.guessed}
    # A track may have been purged while its file was on the way.
    results = [t if t.track in known else replace(t, track=None) for t in results]
    if filing.state == "planned":
        results = [replace(t, was_guessed=t.track in guessed) for t in results]
    journal.save(db, filing.id, results)
    if filing.state == "planned":
        _apply_filing(db, filing, [transfer for transfer in results if transfer.done])
    else:
        _apply_undo(db, filing, [transfer for transfer in results if not transfer.done])
    _record_moved_sheets(db, results)
    journal.set_state(db, filing.id, "done")


def _record_moved_sheets(db: Database, transfers: Sequence[Transfer]) -> None:
    """Store the cue sheets at their new paths, so that their images are not read without them."""
    paths = {path for t in transfers for path in (t.old_path, t.new_path, t.found_at) if path}
    sheets, walker = set(filter(is_cue_sheet, paths)), Walker.of(db, ())
    walked = walker.walk_paths(sheets)
    read_changed_sheets(walker.root, walked, cue_sheets.stats(db))
    record_sheets(db, walked, sheets.__contains__, paths)


def _apply_filing(db: Database, filing: Filing, made: Sequence[Transfer]) -> None:
    folder_tree = FolderTree(db)
    destinations = {folder for transfer in made for folder in ancestors(transfer.new_path)[:-1]}
    new_folders = destinations - folders.by_paths(db, destinations).keys()
    # A filing moves all its tracks or copies them all.
    apply = _apply_copies if any(t.copies for t in made if t.track) else _apply_moves
    moves = apply(db, folder_tree, {t.track: t.new_path for t in made if t.track})
    record_folder_disks(db, Walker.of(db, ()).walk_paths(t.new_path for t in made if t.track))
    # A new top-level folder that the user filed to is a taste folder. Without this, one that lies
    # among artists' folders and holds untagged tracks would be taken for another artist.
    for path in new_folders - {transfer.new_path for transfer in made}:
        folder = folder_tree.at(path) if "/" not in path and not folder_name_kind(path) else None
        if folder and (folder.role, folder.tag_similarity) == ("catalog", "untagged"):
            folder_tree.choose_role(path, "taste")
    # An album's folder whose name matches no tag would be taken for a new taste folder.
    for path in _album_folders(made):
        if (folder := folder_tree.at(path)) and folder.role == "taste":
            folder_tree.choose_role(path, "catalog")
    folder_tree.apply_chosen_roles()
    moves = [replace(m, after=folder_tree.chain(m.after[-1].path)) if m.after else m for m in moves]
    files.set_guessed(db, (move.track for move in moves), filing.guessed)
    if not filing.guessed:
        learn_from_filing(db, moves, filing.id)


def _apply_undo(db: Database, filing: Filing, undone: Sequence[Transfer]) -> None:
    """Give tracks their old paths back, delete the tracks of copies, and retract the lesson."""
    folder_tree, returned = FolderTree(db), {}
    original_of: dict[int, int] = {}
    for transfer in undone:
        copy = files.at(db, transfer.new_path) if transfer.copies else None
        if not transfer.track or (transfer.copies and not copy):
            continue
        if copy and copy.track != transfer.track:
            original_of |= _pair_songs(db, copy.track, transfer.track)
            continue
        # The track was either moved, or relinked to its copy while the original was missing.
        returned[transfer.track] = transfer.old_path
        if copy and (original := files.at(db, transfer.old_path)) and not original.missing_at:
            original_of |= _pair_songs(db, original.track, transfer.track)
    moved = {move.track for move in _apply_moves(db, folder_tree, returned)}
    files.set_guessed(db, moved, False)
    unconfirmed = [t.track for t in undone if t.was_guessed and t.track and t.track in moved]
    files.set_guessed(db, image_songs.sharing_files(db, unconfirmed), True)
    move_lessons.undo_filing(db, filing.id, [*moved, *original_of])
    _merge_copies(db, original_of)
    for path in _album_folders(undone):
        if (folder := folder_tree.at(path)) and folder.chosen_role:
            folder_tree.choose_role(path, None)
    folder_tree.refresh_roles()


def _tracks_of_file(db: Database, track: int) -> list[TrackFile]:
    return files.by_ids(db, image_songs.sharing_files(db, [track]))


def _pair_songs(db: Database, copy: int, original: int) -> dict[int, int]:
    """Map each track of the file of `copy` to the same song in the file of `original`."""
    originals = {file.position: file.track for file in _tracks_of_file(db, original)}
    return {f.track: originals.get(f.position, original) for f in _tracks_of_file(db, copy)}


def _album_folders(transfers: Sequence[Transfer]) -> list[str]:
    return [transfer.new_path for transfer in transfers if transfer.kind == "album"]


def _merge_copies(db: Database, original_of: Mapping[int, int]) -> None:
    """Delete the tracks of removed copies, and give their history to the originals."""
    for copy, original in original_of.items():
        history.transfer(db, from_track=copy, to_track=original)
    files.delete(db, original_of)
    files.touch(db, original_of.values())
    if original_of:
        facts.mark_changed(db, "evidence_tick")


def _pair_with_files(db: Database, paths: Mapping[int, str]) -> list[MatchedPair]:
    """Pair each track with the file at its new path. `paths` has those paths by track id.

    One song stands for all songs of its image.
    """
    root, pairs = facts.root(db), []
    for track, path in paths.items():
        with contextlib.suppress(OSError):  # The next scan notices a file that is gone again.
            stat = Stat.of(os.stat(os.path.join(root, path)))
            pairs += [MatchedPair(t, TrackFile(path, stat)) for t in _tracks_of_file(db, track)]
    return pairs


def _apply_moves(db: Database, folder_tree: FolderTree, paths: Mapping[int, str]) -> list[Move]:
    return apply_scan_changes(
        db, folder_tree, ScanChanges(moved=_pair_with_files(db, paths)), time.time(), {}
    )


def _apply_copies(db: Database, folder_tree: FolderTree, paths: Mapping[int, str]) -> list[Move]:
    """Add a track for each copy, with its original's tags and analysis. Return them as moves."""
    now, pairs, copies = time.time(), _pair_with_files(db, paths), {}
    for original, file in pairs:
        copy = files.add(db, file, folder_tree.ensure(file.folder).id, now)
        files.copy_analysis(db, original.track, copy)
        for original_tags in tags.of(db, [original.track]).values():
            tags.save(db, copy, original_tags)
        copies[copy] = original.folder, file.folder
    files.touch(db, copies)
    folder_tree.refresh_roles(entered={file.folder for _, file in pairs})
    return [
        Move(copy, folder_tree.chain(old_folder), folder_tree.chain(new_folder), now)
        for copy, (old_folder, new_folder) in copies.items()
    ]
