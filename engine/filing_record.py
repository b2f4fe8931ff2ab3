"""Writing down what a filing or an undo did on disk, and the lesson that it gives or takes back."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..storage import facts, files, history, journal, lessons, tags
from ..storage.database import Database
from ..storage.files import Sighting, Stat
from ..storage.journal import Filing, Transfer
from . import changes
from .layout import Layout
from .moves import Move, learn_from_filing
from .reconcile import Changes


def record(db: Database, filing: Filing, ended: Sequence[Transfer]) -> None:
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
    layout = Layout(db)
    moves = _record_moves(db, layout, {s.track: s.target for s in made if s.track and not s.copies})
    moves += _record_copies(db, layout, {s.track: s.target for s in made if s.track and s.copies})
    # An album's folder whose name matches no tag would be taken for a new taste folder.
    for step in made:
        if step.kind == "album" and (folder := layout.at(step.target)) and folder.role == "taste":
            layout.choose_role(step.target, "catalog")
    layout.refresh_roles()
    moves = [replace(m, after=layout.chain(m.after[-1].path)) if m.after else m for m in moves]
    files.set_guessed(db, (move.track for move in moves), filing.guessed)
    if not filing.guessed:
        learn_from_filing(db, moves, filing.id)


def _record_undo(db: Database, filing: Filing, undone: Sequence[Transfer]) -> None:
    layout, returned, original_of = Layout(db), {}, {}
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
    moved = [move.track for move in _record_moves(db, layout, returned)]
    files.set_guessed(db, moved, False)
    lessons.undo_filing(db, filing.id, [*moved, *original_of])
    _merge_copies(db, original_of)
    for step in undone:
        if step.kind == "album" and (folder := layout.at(step.target)) and folder.chosen_role:
            layout.choose_role(step.target, None)
    layout.refresh_roles()


def _merge_copies(db: Database, original_of: Mapping[int, int]) -> None:
    """Delete the tracks of removed copies, and give their history to the originals."""
    for copy, original in original_of.items():
        history.transfer(db, source=copy, target=original)
    files.delete(db, original_of)
    files.touch(db, original_of.values())
    if original_of:
        facts.mark(db, "evidence_tick")


def _sightings(db: Database, paths: Mapping[int, str]) -> list[tuple[Sighting, Sighting]]:
    """Pair tracks with the files at their new paths."""
    root, pairs = facts.root(db), []
    for known in files.by_ids(db, paths):
        with contextlib.suppress(OSError):  # It has gone again, which a scan will see.
            stat = Stat.of(os.stat(os.path.join(root, paths[known.track])))
            pairs.append((known, Sighting(paths[known.track], stat)))
    return pairs


def _record_moves(db: Database, layout: Layout, paths: Mapping[int, str]) -> list[Move]:
    return changes.apply(db, layout, Changes(moved=_sightings(db, paths)), time.time(), {})


def _record_copies(db: Database, layout: Layout, paths: Mapping[int, str]) -> list[Move]:
    now, pairs, copies = time.time(), _sightings(db, paths), {}
    for original, file in pairs:
        copy = files.add(db, file, layout.ensure(file.folder).id, now)
        files.share_sound(db, original.track, copy)
        for original_tags in tags.of(db, [original.track]).values():
            tags.save(db, copy, original_tags)
        copies[copy] = original.folder, file.folder
    files.touch(db, copies)
    layout.refresh_roles(entered={file.folder for _, file in pairs})
    return [
        Move(copy, layout.chain(was), layout.chain(to), now) for copy, (was, to) in copies.items()
    ]
