"""Moving files into folders when the user asks, and undoing that or a lesson."""

import os
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..engine.effects import counted
from ..engine.itinerary import itinerary
from ..engine.mount import Mount
from ..storage import files, journal, lessons
from ..storage.errors import TunetreeError
from ..storage.journal import Transfer
from ..storage.tracks import Track
from . import browsing, settings, suggesting, teaching, work
from . import lessons as shown_lessons
from .handle import Library
from .hierarchies import hierarchy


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

    @property
    def failures(self) -> list[Step]:
        return [step for step in self.steps if step.error]


def _steps(library: Library, transfers: Sequence[Transfer]) -> list[Step]:
    root = library.root
    return [
        Step(os.path.join(root, t.source), os.path.join(root, t.target), bool(t.track), t.error)
        for t in transfers
    ]


def folder_in_root(library: Library, folder: str) -> str:
    """Return a typed folder as a path relative to the root. It need not exist yet."""
    inside = [path for path in library.spellings(folder) if not os.path.isabs(path)]
    if not inside or not folder.strip():
        raise TunetreeError(f"{folder} is outside {library.root}; choose a folder inside it")
    if existing := [path for path in inside if os.path.isdir(library.absolute(path))]:
        return existing[0]
    # A group's name, or another letter case, means the folder that is there.
    node, missing = hierarchy(library, "learned").root, inside[-1].split("/")
    while missing and (child := node.child(missing[0])) and child.folder:
        node, missing = child, missing[1:]
    return os.path.join((node.folder or "").removeprefix(library.root).lstrip("/"), *missing)


def file(
    library: Library, tracks: Sequence[Track], folder: str, *, mode: str, dry_run: bool = False
) -> Outcome:
    """File tracks in a folder by `mode`: move them, copy them, or never touch them."""
    target = folder_in_root(library, folder)
    if mode == "never":
        if dry_run:
            return Outcome(f"would place {counted(len(tracks), 'track')} in {target}")
        lesson = teaching.place(library, tracks, target)
        return Outcome(f"placed {counted(len(tracks), 'track')} in {target}: {lesson.effect}")
    there = [t for t in tracks if t.guessed and os.path.dirname(t.path) == library.absolute(target)]
    if there and not dry_run:
        confirm(library, there)
    return _file(library, {target: [track.id for track in tracks]}, mode, False, dry_run)


def file_suggested(library: Library, least: float, *, mode: str, dry_run: bool = False) -> Outcome:
    """File each track whose first suggestion is sure enough. It teaches nothing until confirmed."""
    if mode == "never":
        raise TunetreeError(
            'with filing = "never" no file moves, and the learned view already shows each'
            " suggestion; accept one with `tunetree file TRACK --to FOLDER`"
        )
    work.settled_view(library, "learned")
    wanted = defaultdict(list)
    waiting = browsing.find(library, "is:unfiled")
    for track, (best, *_) in suggesting.suggestions(library, waiting).items():
        if best.confidence >= least:
            wanted[best.name].append(track)
    return _file(library, wanted, mode, True, dry_run)


def _file(
    library: Library, wanted: Mapping[str, list[int]], mode: str, guessed: bool, dry_run: bool
) -> Outcome:
    db = library.db
    Mount(db).check()
    transfers: Sequence[Transfer] = itinerary(
        db, wanted, settings.load().ignore, copies=mode == "copy"
    )
    effect, target = "", next(iter(wanted), "")
    new = "" if os.path.isdir(library.absolute(target)) else "the new folder "
    if transfers and not dry_run:
        with db.writing():
            filing = journal.plan(db, transfers, time.time(), guessed=guessed)
        work.wait_for(library, "place")
        transfers = [t for t in journal.by_id(db, filing).transfers if t.done or t.error]
        effect = "".join(f": {lesson.effect}" for lesson in lessons.of_filing(db, filing))
    filed = counted(sum(bool(t.track and not t.error) for t in transfers), "track")
    verb = f"would {mode}" if dry_run else {"move": "moved", "copy": "copied"}[mode]
    where = f" to {new}{target or 'the root'}" if len(wanted) == 1 else ""
    return Outcome(f"{verb} {filed}{where}{effect}", _steps(library, transfers))


def confirm(library: Library, tracks: Sequence[Track]) -> int:
    """Let tracks that were filed on a suggestion teach. Return how many there were."""
    ids = [track.id for track in tracks if track.guessed]
    with library.db.writing():
        files.set_guessed(library.db, ids, False)
        files.touch(library.db, ids)
    work.wait_for(library, "place")
    return len(ids)


def undo(library: Library) -> Outcome:
    """Reverse the last filing or lesson."""
    db = library.db
    if journal.unfinished(db):
        work.wait_for(library, "place")
    filing = journal.latest(db)
    taught = [lesson for lesson in lessons.in_force(db) if lesson.filing is None]
    if taught and (filing is None or taught[-1].at > filing.at):
        last = taught[-1]
        batch = [own.id for own in taught if last.source == "file" and own.at == last.at]
        forgotten = shown_lessons.forget(library, batch or [last.id])
        what = (
            shown_lessons.describe(library, forgotten[0])
            if len(forgotten) == 1
            else counted(len(forgotten), "lesson")
        )
        return Outcome(f"forgot: {what}" + (" (no file moved)" if last.kind == "move" else ""))
    if filing is None:
        raise TunetreeError("there is nothing to undo; `tunetree lessons` lists what is in force")
    Mount(db).check()
    journal.set_state(db, filing.id, "undoing")
    work.wait_for(library, "place")
    ended = [
        Transfer(now.track, now.target, now.source, now.copies, error=now.error)
        for was, now in zip(filing.transfers, journal.by_id(db, filing.id).transfers, strict=True)
        if was.done and (now.error or not now.copies)
    ]
    left = sum(bool(t.track and t.error) for t in ended)
    restored = counted(sum(bool(t.track and t.done) for t in filing.transfers) - left, "track")
    return Outcome(f"undid the filing of {restored}", _steps(library, ended))
