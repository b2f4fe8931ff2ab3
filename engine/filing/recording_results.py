"""Writing down what a filing or an undo did on disk, and the lesson that it gives or takes back."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import files, folders, tags
from ...storage.scanned.files import Stat, TrackFile
from ...storage.user_data import history, journal, lessons
from ...storage.user_data.journal import Filing, Transfer
from ..catalog import name_kind
from ..disk import Walker
from ..folders import FolderTree, Move, learn_from_filing
from ..paths import ancestors
from ..scanning import Changes, apply_scan_changes, record_folder_disks


def record_filing(db: Database, filing: Filing, ended: Sequence[Transfer]) -> None:
    """`ended` are the transfers as `filing.carry_out` returned them."""
    known = {file.track for file in files.by_ids(db, (step.track or 0 for step in ended))}
    # A track may have been purged while its file was on the way.
    ended = [step if step.track in known else replace(step, track=None) for step in ended]
    journal.save(db, filing.id, ended)
    if filing.state == "planned":
        _record_filing(db, filing, [step for step in ended if step.done])
    else:
        _record_undo(db, filing, [step for step in ended if not step.done])
    journal.set_state(db, filing.id, "done")


def _record_filing(db: Database, filing: Filing, made: Sequence[Transfer]) -> None:
    folder_tree = FolderTree(db)
    destinations = {folder for step in made for folder in ancestors(step.target)[:-1]}
    new_folders = destinations - folders.by_paths(db, destinations).keys()
    moves = _record_moves(
        db, folder_tree, {s.track: s.target for s in made if s.track and not s.copies}
    )
    moves += _record_copies(
        db, folder_tree, {s.track: s.target for s in made if s.track and s.copies}
    )
    record_folder_disks(db, Walker.of(db, ()).some(step.target for step in made if step.track))
    # A folder that the user named is a taste, even if it is among artists and has no tags to tell.
    for path in new_folders - {step.target for step in made}:
        folder = folder_tree.at(path) if "/" not in path and not name_kind(path) else None
        if folder and (folder.role, folder.likeness) == ("catalog", "untagged"):
            folder_tree.choose_role(path, "taste")
    # An album's folder whose name matches no tag would be taken for a new taste folder.
    for step in made:
        if (
            step.kind == "album"
            and (folder := folder_tree.at(step.target))
            and folder.role == "taste"
        ):
            folder_tree.choose_role(step.target, "catalog")
    folder_tree.refresh_roles()
    moves = [replace(m, after=folder_tree.chain(m.after[-1].path)) if m.after else m for m in moves]
    files.set_guessed(db, (move.track for move in moves), filing.guessed)
    if not filing.guessed:
        learn_from_filing(db, moves, filing.id)


def _record_undo(db: Database, filing: Filing, undone: Sequence[Transfer]) -> None:
    folder_tree, returned, original_of = FolderTree(db), {}, {}
    for step in undone:
        copy = files.at(db, step.target) if step.copies else None
        if not step.track or (step.copies and not copy):
            continue
        if copy and copy.track != step.track:
            original_of[copy.track] = step.track
            continue
        # The track was moved, or it took over its copy while the original was away.
        returned[step.track] = step.source
        if copy and (twin := files.at(db, step.source)) and not twin.missing_at:
            original_of[twin.track] = step.track
    moved = [move.track for move in _record_moves(db, folder_tree, returned)]
    files.set_guessed(db, moved, False)
    lessons.undo_filing(db, filing.id, [*moved, *original_of])
    _merge_copies(db, original_of)
    for step in undone:
        if step.kind == "album" and (folder := folder_tree.at(step.target)) and folder.chosen_role:
            folder_tree.choose_role(step.target, None)
    folder_tree.refresh_roles()


def _merge_copies(db: Database, original_of: Mapping[int, int]) -> None:
    """Delete the tracks of removed copies, and give their history to the originals."""
    for copy, original in original_of.items():
        history.transfer(db, source=copy, target=original)
    files.delete(db, original_of)
    files.touch(db, original_of.values())
    if original_of:
        facts.mark(db, "evidence_tick")


def _sightings(db: Database, paths: Mapping[int, str]) -> list[tuple[TrackFile, TrackFile]]:
    """Pair tracks with the files at their new paths."""
    root, pairs = facts.root(db), []
    for known in files.by_ids(db, paths):
        with contextlib.suppress(OSError):  # It has gone again, which a scan will see.
            stat = Stat.of(os.stat(os.path.join(root, paths[known.track])))
            pairs.append((known, TrackFile(paths[known.track], stat)))
    return pairs


def _record_moves(db: Database, folder_tree: FolderTree, paths: Mapping[int, str]) -> list[Move]:
    return apply_scan_changes(
        db, folder_tree, Changes(moved=_sightings(db, paths)), time.time(), {}
    )


def _record_copies(db: Database, folder_tree: FolderTree, paths: Mapping[int, str]) -> list[Move]:
    now, pairs, copies = time.time(), _sightings(db, paths), {}
    for original, file in pairs:
        copy = files.add(db, file, folder_tree.ensure(file.folder).id, now)
        files.share_sound(db, original.track, copy)
        for original_tags in tags.of(db, [original.track]).values():
            tags.save(db, copy, original_tags)
        copies[copy] = original.folder, file.folder
    files.touch(db, copies)
    folder_tree.refresh_roles(entered={file.folder for _, file in pairs})
    return [
        Move(copy, folder_tree.chain(was), folder_tree.chain(to), now)
        for copy, (was, to) in copies.items()
    ]
