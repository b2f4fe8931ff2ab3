"""Carrying out the journal's filings, and undoing them.

The engine does this itself, between scans, so a scan never takes a filing for a manual move.
"""

import contextlib
import os
import time
from collections.abc import Callable
from dataclasses import replace

from ..storage import facts, files, journal, lessons, tags
from ..storage.database import Database
from ..storage.files import Sighting, Stat
from ..storage.journal import Filing, Transfer
from . import changes
from .layout import Layout
from .moves import Move, learn_from_filing
from .reconcile import Changes
from .transfers import remove_copy, transfer


def move_files(db: Database, filing: Filing, pulse: Callable[[], None]) -> list[Transfer]:
    """Do a filing's work on disk, and return how each transfer ended."""
    root = facts.root(db)
    now = {f.track: f.path for f in files.by_ids(db, (t.track or 0 for t in filing.transfers))}
    ended = []
    undoing = filing.state == "undoing"
    left_behind: set[str] = set()  # tracks that stayed, whose lyrics stay with them
    for step in filing.transfers:
        pulse()
        stem = os.path.splitext(step.source)[0]
        if step.done != undoing or (not undoing and (step.error or stem in left_behind)):
            continue
        source = os.path.join(root, step.source)
        try:
            if not undoing:
                transfer(source, os.path.join(root, step.target), keep=step.copies)
            elif step.copies:
                remove_copy(os.path.join(root, step.target), source)
            elif (lies := now.get(step.track or 0, step.target)) != step.source:
                transfer(os.path.join(root, lies), source, keep=False)
            ended.append(replace(step, done=not undoing, error=None))
        except OSError as error:
            left_behind.add(stem)
            ended.append(replace(step, error=error.strerror or str(error)))
    _remove_emptied_albums(root, ended, undoing=undoing)
    return ended


def _remove_emptied_albums(root: str, transfers: list[Transfer], *, undoing: bool) -> None:
    """A folder that went along with its album does not stay behind empty."""
    pairs = {(os.path.dirname(t.source), os.path.dirname(t.target)) for t in transfers}
    for source, target in sorted(pairs, reverse=True):
        while source and os.path.basename(source) == os.path.basename(target):
            with contextlib.suppress(OSError):
                os.rmdir(os.path.join(root, target if undoing else source))
            source, target = os.path.dirname(source), os.path.dirname(target)


def record(db: Database, filing: Filing, ended: list[Transfer]) -> None:
    """Write down what `move_files` did, and the lesson that it gives or takes back."""
    for step in ended:
        journal.record(db, filing.id, step)
    steps = [step for step in ended if step.track and not step.error]
    if filing.state == "planned":
        moves = _record_moves(db, [s for s in steps if not s.copies], lambda step: step.target)
        moves += _record_copies(db, [step for step in steps if step.copies])
        files.set_guessed(db, (move.track for move in moves), filing.guessed)
        if not filing.guessed:
            learn_from_filing(db, moves, filing.id)
        journal.set_state(db, filing.id, "done")
        return
    moves = _record_moves(db, [step for step in steps if not step.copies], lambda step: step.source)
    files.set_guessed(db, (move.track for move in moves), False)
    copies = [copy.track for step in steps if step.copies and (copy := files.at(db, step.target))]
    lessons.undo_filing(db, filing.id, time.time())
    files.delete(db, copies)
    files.touch(db, (step.track or 0 for step in steps))
    journal.set_state(db, filing.id, "undone")


def _sighted(
    db: Database, steps: list[Transfer], path: Callable[[Transfer], str]
) -> list[tuple[Sighting, Sighting]]:
    known = {file.track: file for file in files.by_ids(db, (step.track or 0 for step in steps))}
    root, pairs = facts.root(db), []
    for step in steps:
        with contextlib.suppress(OSError, KeyError):  # gone again already, which a scan will see
            stat = Stat.of(os.stat(os.path.join(root, path(step))))
            pairs.append((known[step.track or 0], Sighting(path(step), stat)))
    return pairs


def _record_moves(
    db: Database, steps: list[Transfer], path: Callable[[Transfer], str]
) -> list[Move]:
    return changes.apply(db, Layout(db), Changes(moved=_sighted(db, steps, path)), time.time(), {})


def _record_copies(db: Database, steps: list[Transfer]) -> list[Move]:
    layout, now = Layout(db), time.time()
    copies = []
    for original, file in _sighted(db, steps, lambda step: step.target):
        copy = files.add(db, file, layout.ensure(os.path.dirname(file.path)).id, now)
        files.share_sound(db, original.track, copy)
        for own in tags.of(db, [original.track]).values():
            tags.save(db, copy, own)
        copies.append((copy, os.path.dirname(original.path), os.path.dirname(file.path)))
    files.touch(db, (copy for copy, _, _ in copies))
    layout.refresh_roles(entered={to for _, _, to in copies})
    return [Move(copy, layout.chain(was), layout.chain(to), now) for copy, was, to in copies]
