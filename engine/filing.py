"""Carrying out the journal's filings, and undoing them.

The engine does this itself, between scans, so a scan never takes a filing for a manual move.
"""

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..storage import facts, files, journal, lessons, tags
from ..storage.database import Database
from ..storage.files import Sighting, Stat
from ..storage.journal import Filing, Transfer
from . import changes
from .layout import Layout
from .moves import Move, learn_from_filing
from .reconcile import Changes, Pair
from .transfers import remove_copy, transfer
from .walk import ancestors


def move_files(db: Database, filing: Filing, pulse: Callable[[], None]) -> list[Transfer]:
    """Do a filing's work on disk, and return how each transfer ended."""
    root, undoing = facts.root(db), filing.state == "undoing"
    ended = []
    for step in _bring_back(db, root, filing) if undoing else _bring(root, filing):
        ended.append(step)
        pulse()
    spare = {folder for step in ended for folder in (_made(step) if undoing else _vacated(step))}
    for folder in sorted(spare, reverse=True):
        with contextlib.suppress(OSError):  # unless it is empty
            os.rmdir(os.path.join(root, folder))
    return ended


def _bring(root: str, filing: Filing) -> Iterator[Transfer]:
    stayed = set()  # the lyrics of a track that stays, stay with it
    for step in filing.transfers:
        stem = os.path.splitext(step.source)[0]
        if step.error or (step.track is None and stem in stayed):
            continue
        try:
            source, target = (os.path.join(root, path) for path in (step.source, step.target))
            transfer(source, target, keep=step.copies)
            yield replace(step, done=True)
        except OSError as error:
            stayed.add(stem)
            yield replace(step, error=error.strerror)


def _bring_back(db: Database, root: str, filing: Filing) -> Iterator[Transfer]:
    """A transfer stays `done` if trying again may help. A file that is gone is given up."""
    known = files.by_ids(db, (step.track or 0 for step in filing.transfers))
    lies = {file.track: None if file.missing_at else file.path for file in known}
    stayed = set()
    for step in filing.transfers:
        stem, source = os.path.splitext(step.source)[0], os.path.join(root, step.source)
        if not step.done or (step.track is None and stem in stayed):
            continue
        path = step.target if step.copies else lies.get(step.track or 0, step.target)
        try:
            if path is None:
                raise FileNotFoundError
            if step.copies:
                remove_copy(os.path.join(root, path), source)
            elif path != step.source:
                transfer(os.path.join(root, path), source, keep=False)
            yield replace(step, done=False, error=None)
        except FileNotFoundError:
            yield replace(step, done=False, error="it is no longer there")
        except OSError as error:
            stayed.add(stem)
            remedy = "delete it yourself" if step.copies else "see to that, and undo again"
            yield replace(step, done=not step.copies, error=f"{error.strerror}; {remedy}")


def _made(step: Transfer) -> list[str]:
    return ancestors(os.path.dirname(step.target))[::-1][: step.new_folders]


def _vacated(step: Transfer) -> list[str]:
    """Return the folders that went along with their album."""
    sources = reversed(ancestors(os.path.dirname(step.source)))
    pairs = zip(sources, _made(step), strict=False)
    return [old for old, new in pairs if os.path.basename(old) == os.path.basename(new)]


def record(db: Database, filing: Filing, ended: list[Transfer]) -> None:
    """Write down what `move_files` did, and the lesson that it gives or takes back."""
    for step in ended:
        journal.record(db, filing.id, step)
    moved = [step for step in ended if step.track and not step.error and not step.copies]
    copied = [step for step in ended if step.track and not step.error and step.copies]
    if filing.state == "planned":
        moves = _record_moves(db, _found(db, ((step.track, step.target) for step in moved)))
        moves += _record_copies(db, _found(db, ((step.track, step.target) for step in copied)))
        files.set_guessed(db, (move.track for move in moves), filing.guessed)
        if not filing.guessed:
            learn_from_filing(db, moves, filing.id)
    else:
        moves = _record_moves(db, _found(db, ((step.track, step.source) for step in moved)))
        files.set_guessed(db, (move.track for move in moves), False)
        lessons.undo_filing(db, filing.id, [move.track for move in moves])
        files.delete(db, [copy.track for step in copied if (copy := files.at(db, step.target))])
        files.touch(db, (step.track or 0 for step in copied))
    journal.set_state(db, filing.id, "done")


def _found(db: Database, places: Iterable[tuple[int | None, str]]) -> list[Pair]:
    """Pair tracks with the files at their new paths."""
    paths, root, pairs = {track or 0: path for track, path in places}, facts.root(db), []
    for known in files.by_ids(db, paths):
        with contextlib.suppress(OSError):  # gone again already, which a scan will see
            stat = Stat.of(os.stat(os.path.join(root, paths[known.track])))
            pairs.append((known, Sighting(paths[known.track], stat)))
    return pairs


def _record_moves(db: Database, pairs: list[Pair]) -> list[Move]:
    return changes.apply(db, Layout(db), Changes(moved=pairs), time.time(), {})


def _record_copies(db: Database, pairs: list[Pair]) -> list[Move]:
    layout, now, copies = Layout(db), time.time(), {}
    for original, file in pairs:
        copy = files.add(db, file, layout.ensure(file.folder).id, now)
        files.share_sound(db, original.track, copy)
        for own in tags.of(db, [original.track]).values():
            tags.save(db, copy, own)
        copies[copy] = original.folder, file.folder
    files.touch(db, copies)
    layout.refresh_roles(entered={file.folder for _, file in pairs})
    return [
        Move(copy, layout.chain(was), layout.chain(to), now) for copy, (was, to) in copies.items()
    ]
