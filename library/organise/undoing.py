"""Undoing whichever came last: a filing, a trashing, an import of crates or a lesson."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ...storage.errors import TunetreeError
from ...storage.user_data import crate_imports, crate_lessons, journal, lessons, trash_journal
from ...storage.user_data.journal import Transfer
from .. import engine_requests
from ..library import Library
from ..wording import counted
from . import lessons as library_lessons
from . import manual_moves, trashing
from .filing import tell_mpd
from .outcomes import Outcome, transfer_outcome


def undo(library: Library) -> Outcome:
    """Reverse the last action, or finish an undo that was interrupted."""
    from ...engine.filing import plan_undo

    db = library.db
    for unfinished in journal.unfinished(db):
        if unfinished.state == "undoing":
            return _finish_undo(library, unfinished.id, unfinished.transfers)
        engine_requests.wait_for(library, "update")
    if any(entry.state == "planned" for entry in trash_journal.unfinished(db)):
        engine_requests.wait_for(library, "update")
    given = [lesson for lesson in lessons.in_force(db) if lesson.filing is None]
    taught, trashed = given[-1].sequence if given else 0, trash_journal.last_undoable(db)
    imported = crate_imports.last_undoable(db)
    for filing in journal.undoable(db, after=max(taught, trashed, imported)):
        planned = plan_undo(db, journal.by_id(db, filing))
        if any(transfer.given_up and transfer.error for transfer in planned):
            manual_moves.scan_unless_watched(library)  # The files may only have been moved.
            planned = plan_undo(db, journal.by_id(db, filing))
        if planned:
            with db.writing():
                journal.save(db, filing, planned)
                journal.set_state(db, filing, "undoing")
            return _finish_undo(library, filing, planned)
    if imported > max(taught, trashed):
        return _undo_import(library, imported)
    if trashed > taught:
        return trashing.undo(library, trashed)
    if not given:
        raise TunetreeError("there is nothing to undo; `tunetree lessons` lists what is in force")
    return _forget_last(library, given)


def _finish_undo(library: Library, filing: int, planned: Sequence[Transfer]) -> Outcome:
    """Wait for the engine to carry out an undo that is in the journal, and report the result."""
    engine_requests.wait_for(library, "update")
    done_before = {transfer.position for transfer in planned if transfer.done}
    results = [
        replace(t, old_path=t.found_at or t.new_path, new_path=t.old_path)
        for t in journal.by_id(library.db, filing).transfers
        if t.position in done_before and (t.error or not t.done)
    ]
    tell_mpd(library, results)
    outcome = transfer_outcome(library, results, "undid the filing of", "")
    deleted = {library.absolute(t.old_path) for t in results if t.copies and not t.error}
    return replace(outcome, steps=[step for step in outcome.steps if step.source not in deleted])


def _undo_import(library: Library, sequence: float) -> Outcome:
    with library.db.writing():
        crate_imports.undo(library.db, sequence, time.time())
    engine_requests.wait_for(library, "relearn")
    return Outcome("put the crates back as they were before the last import")


def _forget_last(library: Library, given: Sequence[lessons.Lesson]) -> Outcome:
    """Forget the last lesson. If it was read from a file, forget all that were read with it."""
    last = given[-1]
    is_from_file = last.given_by in ("file", *crate_lessons.PROGRAMS)
    batch = [lesson.id for lesson in given if is_from_file and lesson.at == last.at]
    forgotten = library_lessons.forget(library, batch or [last.id])
    what = (
        library_lessons.describe(library, forgotten[0])
        if len(forgotten) == 1
        else counted(len(forgotten), "lesson")
    )
    return Outcome(f"forgot: {what}" + ("; no file moved" if last.kind == "move" else ""))
