"""Moving files into folders when the user asks, and undoing that or a lesson.

A filing or an undo is planned, written to the journal, carried out by the engine, and reported.
"""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from ...storage.scanned import files
from ...storage.user_data import choices, journal, lessons
from ...storage.user_data.journal import Transfer
from .. import engine_requests, settings
from ..library import Library
from ..wording import counted
from . import lessons as shown_lessons
from . import suggesting, teaching
from .filing_arguments import folder_in_root


@dataclass(frozen=True)
class Step:
    """One file's way, as absolute paths. An error means that it stays where it is."""

    source: str
    target: str
    is_track: bool
    error: str | None


@dataclass(frozen=True)
class Outcome:
    summary: str  # what happened to the files
    steps: Sequence[Step] = ()
    interrupted: bool = False  # by Ctrl-C
    lesson: shown_lessons.Lesson | None = None  # the one that it gave

    def message(self, *, brief: bool = False) -> str:
        """Return the summary, followed by the lesson's effect."""
        if self.lesson is None:
            return self.summary
        return f"{self.summary}: {self.lesson.brief_effect if brief else self.lesson.effect}"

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
        return Outcome(f"placed {counted(len(tracks), 'track')} in {target}", lesson=lesson)
    wanted = {target: [track.id for track in tracks]}
    return _file(
        library, wanted, mode=mode, named_folders=named_folders, guessed=False, dry_run=dry_run
    )


def file_suggested(library: Library, least: float, *, mode: str, dry_run: bool = False) -> Outcome:
    """File all in the inbox that is sure enough. It teaches nothing until it is confirmed."""
    if mode == "never":
        raise TunetreeError(
            'with filing set to "never" no file moves, and the learned view already shows each'
            " suggestion; accept one with `tunetree file TRACK --to FOLDER`"
        )
    engine_requests.settled_view(library, "learned")
    wanted = suggesting.inbox_by_destination(library, least)
    return _file(library, wanted, mode=mode, guessed=True, dry_run=dry_run)


def _file(
    library: Library,
    tracks: Mapping[str, list[int]],
    *,
    mode: str,
    named_folders: Sequence[str] = (),
    guessed: bool,
    dry_run: bool,
) -> Outcome:
    """File the tracks that are listed under each destination."""
    from ...engine.filing import FilingRequest, plan_filing

    db, where, chosen = library.db, _where(library, list(tracks)), settings.load()
    copies = mode == "copy"
    request = FilingRequest(tracks, copies, named_folders, chosen.filing_pattern, chosen.ignore)
    if not dry_run and journal.unfinished(db):
        engine_requests.wait_for(library, "update")
    planned = plan_filing(db, request)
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
    taught = shown_lessons.by_ids(library, (lesson.id for lesson in lessons.of_filing(db, filing)))
    outcome = _report(library, ended, verb, where)
    return replace(outcome, interrupted=interrupted, lesson=next(iter(taught), None))


def _carry_out(library: Library, steps: Sequence[Transfer], *, guessed: bool) -> tuple[int, bool]:
    """Journal a plan and wait for the engine. Return the filing, and whether Ctrl-C ended it."""
    db, filing = library.db, None
    try:
        with db.writing():
            filing = journal.add(db, steps, time.time(), guessed=guessed)
        engine_requests.wait_for(library, "update")
    except KeyboardInterrupt:
        if filing is None or not journal.cancel(db, filing):
            raise
        engine_requests.wait_for(library, "update")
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


def catch_up(library: Library) -> None:
    """Store the moves that were made by hand since the last scan, unless an engine is watching.

    A filing must be planned on the files as they lie now, and be recorded as the later act.
    """
    from ...engine.loop import Engine

    with library.state_dirs.engine_lock.attempt() as had:
        if had:
            options = settings.load().options()
            with closing(
                Engine(library.db, library.state_dirs, options, serves_up_to="update")
            ) as engine:
                engine.look_at_everything()
                engine.step()


def confirm(library: Library, tracks: Sequence[Track]) -> int:
    """Let tracks that were filed on a suggestion teach. Return how many there were."""
    ids = [track.id for track in tracks if track.guessed]
    with library.db.writing():
        files.set_guessed(library.db, ids, False)
        files.touch(library.db, ids)
    engine_requests.wait_for(library, "update")
    return len(ids)


def undo(library: Library) -> Outcome:
    """Reverse the last filing or lesson. An undo that was cut short is finished instead."""
    from ...engine.filing import plan_undo

    db = library.db
    for unfinished in journal.unfinished(db):
        if unfinished.state == "undoing":
            return _finish_undo(library, unfinished.id, unfinished.transfers)
        engine_requests.wait_for(library, "update")
    taught = [lesson for lesson in lessons.in_force(db) if lesson.filing is None]
    for filing in journal.undoable(db, after=taught[-1].sequence if taught else 0):
        planned = plan_undo(db, journal.by_id(db, filing))
        if any(step.given_up and step.error for step in planned):
            catch_up(library)  # The files may only have been moved.
            planned = plan_undo(db, journal.by_id(db, filing))
        if planned:
            with db.writing():
                journal.save(db, filing, planned)
                journal.set_state(db, filing, "undoing")
            return _finish_undo(library, filing, planned)
    if not taught:
        raise TunetreeError("there is nothing to undo; `tunetree lessons` lists what is in force")
    return _forget_last(library, taught)


def _finish_undo(library: Library, filing: int, planned: Sequence[Transfer]) -> Outcome:
    engine_requests.wait_for(library, "update")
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
    batch = [lesson.id for lesson in taught if last.given_by == "file" and lesson.at == last.at]
    forgotten = shown_lessons.forget(library, batch or [last.id])
    what = (
        shown_lessons.describe(library, forgotten[0])
        if len(forgotten) == 1
        else counted(len(forgotten), "lesson")
    )
    return Outcome(f"forgot: {what}" + (" (no file moved)" if last.kind == "move" else ""))
