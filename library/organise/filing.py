"""Moving files into folders when the user asks.

A filing is planned, written to the journal, carried out by the engine, and reported.
"""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from ...storage.scanned import files, folders
from ...storage.user_data import choices, crate_lessons, journal, lessons
from ...storage.user_data.journal import Transfer
from .. import engine_requests, settings
from ..library import Library
from ..suggest import suggesting
from ..suggest.inbox_units import inbox_units
from ..suggest.suggesting import Suggestion
from ..wording import counted
from . import filing_wording, manual_moves, teaching
from . import lessons as library_lessons
from .filing_arguments import folder_in_root
from .outcomes import Outcome, transfer_outcome

_IMAGE_STAYS = " (an image moves only with all its songs)"


def chosen_mode(library: Library) -> str | None:
    """Return this library's filing mode, else the default from the settings, else None."""
    return choices.get(library.db, "filing") or settings.load().filing


def proposed_mode(library: Library) -> str:
    """Return the mode to offer first. With a DJ's crates, that is the one that breaks no path."""
    return "never" if crate_lessons.tracks(library.db) else "move"


def choose_mode(library: Library, mode: str | None) -> None:
    """Store this library's filing mode, or with None let the settings decide."""
    choices.save(library.db, "filing", mode)


def file(
    library: Library,
    tracks: Sequence[Track],
    folder: str | Suggestion,
    *,
    mode: str,
    dry_run: bool = False,
    named_folders: Sequence[str] = (),
) -> Outcome:
    """File tracks in a folder, which is given as the user typed it or as it was suggested.

    `mode` is the filing mode: "move", "copy", or "never", which changes no file and records a
    `place` lesson instead. `named_folders` are the folders that the user gave instead of listing
    the tracks in them. Songs that come without the rest of their cue sheet get a `place` lesson in
    any mode, since their file cannot move without the others.
    """
    from ...engine.filing import separated_songs

    if isinstance(folder, Suggestion):
        folder = manual_moves.current_folder(library, folder)
    target = folder_in_root(library, folder)
    if manual_moves.scan_if_gone(library, [target]):
        target = folder_in_root(library, folder)
    if mode == "never":
        return _place(library, tracks, target, dry_run=dry_run)
    separated = set(separated_songs(library.db, {target: [t.id for t in tracks]}).get(target, ()))
    movable = [track.id for track in tracks if track.id not in separated]
    songs = [track for track in tracks if track.id in separated]
    if songs and not movable:
        return _place(library, songs, target, dry_run=dry_run, remark=_IMAGE_STAYS)
    filed = _file(
        library,
        {target: movable},
        mode=mode,
        named_folders=named_folders,
        guessed=False,
        dry_run=dry_run,
    )
    if not songs or filed.interrupted:
        return filed
    placed = _place(library, songs, target, dry_run=dry_run, remark=_IMAGE_STAYS)
    summary = f"{filed.summary}, and {placed.summary}"
    return replace(filed, summary=summary, lesson=filed.lesson or placed.lesson)


def _place(
    library: Library, tracks: Sequence[Track], target: str, *, dry_run: bool, remark: str = ""
) -> Outcome:
    """Teach that tracks belong in a folder, and move no file."""
    what = f"{counted(len(tracks), 'track')} in {target}{remark}"
    if dry_run:
        return Outcome(f"would place {what}")
    return Outcome(f"placed {what}", lesson=teaching.place(library, tracks, target))


def file_suggested(
    library: Library, min_confidence: float, *, mode: str, dry_run: bool = False
) -> Outcome:
    """File the inboxes' tracks whose best suggestion has at least `min_confidence`.

    These tracks teach nothing until the user confirms them. An album or a single with a track in a
    DJ's crate or playlist is not moved, since the DJ program would lose it.
    """
    from ...engine.filing import separated_songs

    if mode == "never":
        raise TunetreeError(
            'with filing set to "never" no file moves, and the learned view already shows each'
            " suggestion; accept one with `tunetree file TRACK --to FOLDER`"
        )
    engine_requests.view_with_model(library, "learned")
    manual_moves.scan_if_gone(library, (folder.path for folder in folders.tastes(library.db)))
    in_crates = crate_lessons.tracks(library.db) if mode == "move" else set()
    by_destination, held_back = defaultdict[str, list[int]](list), 0
    waiting = inbox_units(library)
    sure = suggesting.units_by_destination(library, waiting, min_confidence)
    for destination, units in sure.items():
        for unit in units:
            if in_crates.isdisjoint(unit):
                by_destination[destination] += unit
            else:
                held_back += len(unit)
    separated = {t for ids in separated_songs(library.db, by_destination).values() for t in ids}
    movable = {to: [t for t in ids if t not in separated] for to, ids in by_destination.items()}
    outcome = _file(library, movable, mode=mode, guessed=True, dry_run=dry_run)
    unsure = sum(map(len, waiting)) - held_back - sum(map(len, by_destination.values()))
    left = {
        "where your DJ program's crates expect them": held_back,
        f"for which no suggestion reaches {min_confidence:.0%}": unsure,
    }
    return outcome.with_remarks(
        filing_wording.count_remarks(left) if waiting else ["no track is in an inbox"]
    )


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

    db, current_settings = library.db, settings.load()
    new = filing_wording.new_destinations(library, tracks)
    where = filing_wording.destination_phrase(tracks, new)
    copies = mode == "copy"
    request = FilingRequest(
        tracks, copies, named_folders, current_settings.filing_pattern, current_settings.ignore
    )
    if not dry_run and journal.unfinished(db):
        engine_requests.wait_for(library, "update")
    planned = plan_filing(db, request)
    remarks = filing_wording.count_remarks({"that lay there already": len(planned.in_place)})
    if dry_run:
        verb = "would copy" if copies else "would move"
        return transfer_outcome(library, planned.transfers, verb, where).with_remarks(remarks)
    verb = "copied" if copies else "moved"
    if not guessed and (guesses := [t for t in library.tracks(planned.in_place) if t.guessed]):
        confirm(library, guesses)
    if all(transfer.error for transfer in planned.transfers):
        return transfer_outcome(library, planned.transfers, verb, where).with_remarks(remarks)
    filing, interrupted = _carry_out(library, planned.transfers, guessed=guessed)
    results = [t for t in journal.by_id(db, filing).transfers if t.done or t.error]
    tell_mpd(library, results)
    given = library_lessons.by_ids(library, (lesson.id for lesson in lessons.of_filing(db, filing)))
    remarks += filing_wording.unfiled_remarks(library, new)
    outcome = transfer_outcome(library, results, verb, where).with_remarks(remarks)
    return replace(outcome, interrupted=interrupted, lesson=next(iter(given), None))


def _carry_out(
    library: Library, transfers: Sequence[Transfer], *, guessed: bool
) -> tuple[int, bool]:
    """Journal a plan and wait for the engine. Return the filing, and whether Ctrl-C ended it."""
    db, filing = library.db, None
    try:
        with db.writing():
            tracks = {transfer.track for transfer in transfers if transfer.track}
            if tracks - library.paths(tracks).keys():
                raise TunetreeError(
                    "one of those tracks has just been purged, or recognised as one that moved;"
                    " file them again"
                )
            filing = journal.add(db, transfers, time.time(), guessed=guessed)
        engine_requests.wait_for(library, "update")
    except KeyboardInterrupt:
        if filing is None or not journal.cancel(db, filing):
            raise
        engine_requests.wait_for(library, "update")
        return filing, True
    return filing, False


def tell_mpd(library: Library, transfers: Sequence[Transfer]) -> None:
    """Have MPD, if it is in use, update the folders that these transfers have changed."""
    from ..exchange import mpd

    done = (transfer for transfer in transfers if transfer.track and not transfer.error)
    mpd.report_changed_files(library, (path for t in done for path in (t.old_path, t.new_path)))


def confirm(library: Library, tracks: Sequence[Track]) -> int:
    """Confirm tracks that were filed on a suggestion, so that the learner uses them as examples.

    Return how many of `tracks` were unconfirmed.
    """
    ids = [track.id for track in tracks if track.guessed]
    with library.db.writing():
        files.set_guessed(library.db, ids, False)
        files.touch(library.db, ids)
    engine_requests.wait_for(library, "update")
    return len(ids)
