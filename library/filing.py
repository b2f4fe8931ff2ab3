"""Moving files into folders when the user asks, and undoing that or a lesson.

A filing or an undo is planned, written to the journal, carried out by the engine, and reported.
"""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..engine.effects import counted
from ..engine.filing_plan import Request, plan
from ..engine.undo_plan import plan_undo
from ..storage import choices, files, journal, lessons
from ..storage.errors import TunetreeError
from ..storage.journal import Transfer
from ..storage.tracks import Track
from . import lessons as shown_lessons
from . import settings, suggesting, teaching, work
from .filing_paths import folder_in_root
from .handle import Library


@dataclass(frozen=True)
class Step:
    """One file's way, as absolute paths. An error means that it stays where it is."""

    source: str
    target: str
    is_track: bool
    error: str | None


@dataclass(frozen=True)
class Outcome:
    summary: str
    steps: Sequence[Step] = ()
    interrupted: bool = False  # by Ctrl-C

    @property
    def failures(self) -> list[Step]:
        return [step for step in self.steps if step.error]


def chosen_mode(library: Library) -> str | None:
    """Return this library's filing mode, else the default from the settings, else None."""
    return choices.get(library.db, "filing") or settings.load().filing


def choose_mode(library: Library, mode: str | None) -> None:
    """Store this library's filing mode, or with None let the settings decide."""
    choices.save(library.db, "filing", mode)


def file(
    library: Library,
    tracks: Sequence[Track],
    folder: str,
    *,
    mode: str,
    dry_run: bool = False,
    named_folders: Sequence[str] = (),
) -> Outcome:
    """File tracks in a folder by `mode`: move them, copy them, or never touch them.

    `named_folders` are the folders, if any, through which the user named some of the tracks.
    """
    target = folder_in_root(library, folder)
    if mode == "never":
        if dry_run:
            return Outcome(f"would place {counted(len(tracks), 'track')} in {target}")
        lesson = teaching.place(library, tracks, target)
        return Outcome(f"placed {counted(len(tracks), 'track')} in {target}: {lesson.effect}")
    request = _request({target: [track.id for track in tracks]}, mode, named_folders)
    return _file(library, request, guessed=False, dry_run=dry_run)


def file_suggested(library: Library, least: float, *, mode: str, dry_run: bool = False) -> Outcome:
    """File all in the inbox that is sure enough. It teaches nothing until it is confirmed."""
    if mode == "never":
        raise TunetreeError(
            'with filing set to "never" no file moves, and the learned view already shows each'
            " suggestion; accept one with `tunetree file TRACK --to FOLDER`"
        )
    work.settled_view(library, "learned")
    request = _request(suggesting.inbox_by_destination(library, least), mode)
    return _file(library, request, guessed=True, dry_run=dry_run)


def _request(tracks: Mapping[str, list[int]], mode: str, named: Sequence[str] = ()) -> Request:
    chosen = settings.load()
    return Request(tracks, mode == "copy", named, chosen.filing_pattern, chosen.ignore)


def _file(library: Library, request: Request, *, guessed: bool, dry_run: bool) -> Outcome:
    db, where = library.db, _where(library, list(request.tracks))
    if not dry_run and journal.unfinished(db):
        work.wait_for(library, "place")
    planned = plan(db, request)
    if dry_run:
        verb = "would copy" if request.copies else "would move"
        return _report(library, planned.transfers, verb, where)
    verb = "copied" if request.copies else "moved"
    if not guessed and (guesses := [t for t in library.tracks(planned.in_place) if t.guessed]):
        confirm(library, guesses)
    if all(step.error for step in planned.transfers):
        return _report(library, planned.transfers, verb, where)
    filing, interrupted = _carry_out(library, planned.transfers, guessed=guessed)
    ended = [step for step in journal.by_id(db, filing).transfers if step.done or step.error]
    effect = "".join(f": {lesson.effect}" for lesson in lessons.of_filing(db, filing))
    return replace(_report(library, ended, verb, where + effect), interrupted=interrupted)


def _carry_out(library: Library, steps: Sequence[Transfer], *, guessed: bool) -> tuple[int, bool]:
    """Journal a plan and wait for the engine. Return the filing, and whether Ctrl-C ended it."""
    db, filing = library.db, None
    try:
        with db.writing():
            filing = journal.add(db, steps, time.time(), guessed=guessed)
        work.wait_for(library, "place")
    except KeyboardInterrupt:
        if filing is None or not journal.cancel(db, filing):
            raise
        work.wait_for(library, "place")
        return filing, True
    return filing, False


def _where(library: Library, destinations: Sequence[str]) -> str:
    if len(destinations) != 1:
        return ""
    new = "" if os.path.isdir(library.absolute(destinations[0])) else "the new folder "
    return f" to {new}{destinations[0] or 'the root'}"


def _report(library: Library, transfers: Sequence[Transfer], verb: str, ending: str) -> Outcome:
    """List each file. Of a batch that failed, only the tracks are worth listing."""
    failed = {step.batch for step in transfers if step.track and step.error}
    steps = [
        Step(library.absolute(t.source), library.absolute(t.target), bool(t.track), t.error)
        for t in transfers
        if t.track or not (t.is_folder or (t.error and t.batch in failed))
    ]
    count = sum(step.is_track and not step.error for step in steps)
    return Outcome(f"{verb} {counted(count, 'track')}{ending}", steps)


def confirm(library: Library, tracks: Sequence[Track]) -> int:
    """Let tracks that were filed on a suggestion teach. Return how many there were."""
    ids = [track.id for track in tracks if track.guessed]
    with library.db.writing():
        files.set_guessed(library.db, ids, False)
        files.touch(library.db, ids)
    work.wait_for(library, "place")
    return len(ids)


def undo(library: Library) -> Outcome:
    """Reverse the last filing or lesson. An undo that was cut short is finished instead."""
    db = library.db
    for unfinished in journal.unfinished(db):
        if unfinished.state == "undoing":
            return _finish_undo(library, unfinished.id, unfinished.transfers)
        work.wait_for(library, "place")
    taught = [lesson for lesson in lessons.in_force(db) if lesson.filing is None]
    for filing in journal.undoable(db, after=taught[-1].sequence if taught else 0):
        if planned := plan_undo(db, journal.by_id(db, filing)):
            with db.writing():
                journal.save(db, filing, planned)
                journal.set_state(db, filing, "undoing")
            return _finish_undo(library, filing, planned)
    if not taught:
        raise TunetreeError("there is nothing to undo; `tunetree lessons` lists what is in force")
    return _forget_last(library, taught)


def _finish_undo(library: Library, filing: int, planned: Sequence[Transfer]) -> Outcome:
    work.wait_for(library, "place")
    standing = {step.position for step in planned if step.done}
    ended = [
        replace(step, source=step.found or step.target, target=step.source)
        for step in journal.by_id(library.db, filing).transfers
        if step.position in standing and (step.error or not step.done)
    ]
    outcome = _report(library, ended, "undid the filing of", "")
    deleted = {library.absolute(step.source) for step in ended if step.copies and not step.error}
    return replace(outcome, steps=[step for step in outcome.steps if step.source not in deleted])


def _forget_last(library: Library, taught: Sequence[lessons.Lesson]) -> Outcome:
    """Forget the last lesson, with the others that came from the same file of lessons."""
    last = taught[-1]
    batch = [lesson.id for lesson in taught if last.source == "file" and lesson.at == last.at]
    forgotten = shown_lessons.forget(library, batch or [last.id])
    what = (
        shown_lessons.describe(library, forgotten[0])
        if len(forgotten) == 1
        else counted(len(forgotten), "lesson")
    )
    return Outcome(f"forgot: {what}" + (" (no file moved)" if last.kind == "move" else ""))
