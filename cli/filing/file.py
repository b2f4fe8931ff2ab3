"""The command `tunetree file`."""

import sys

import click

from ...library import Library, engine_requests, settings
from ...library.organise import filing, filing_arguments, manual_moves
from ...library.suggest import new_folders
from ..confirmation import ask
from ..options import PATH, PROBABILITY, Command, open_given_library
from ..output import print_remark
from .outcome_report import report_outcome


def _filing_mode(library: Library, dry_run: bool) -> str:
    """Return the library's filing mode. If none is chosen, ask on a terminal, or else move."""
    if mode := filing.chosen_mode(library):
        return mode
    if dry_run or not sys.stdin.isatty():
        return "move"
    print_remark(
        "Filing can move files, copy them, or never touch them and only record where they belong."
    )
    print_remark(
        "Moving breaks the paths that programs such as Rekordbox, Mixxx and beets remember."
    )
    chosen = ask(
        "From now on, in this library",
        type=click.Choice(settings.FILING_MODES),
        default=filing.proposed_mode(library),
    )
    filing.choose_mode(library, chosen)
    return chosen


@click.command(
    "file",
    cls=Command,
    examples=[
        "file inbox/*.flac --to 'Bar jazz'",
        "file 'inbox/Kind of Blue' --to 'Bar jazz'",
        "file --suggested --min-confidence 0.8 --dry-run",
        "file --new-folder 'Mellow jazz' --to 'Late night'",
    ],
)
@click.argument("tracks", metavar="[TRACK|FOLDER]...", nargs=-1, type=PATH)
@click.option(
    "--to",
    "folder",
    type=PATH,
    metavar="FOLDER",
    help="Where to. It is made if need be.",
)
@click.option(
    "--new-folder",
    metavar="NAME",
    help="File the tracks for which `suggest` offers this new folder.",
)
@click.option("--suggested", is_flag=True, help="File the inbox as first suggested.")
@click.option(
    "--min-confidence",
    type=PROBABILITY,
    default=0.8,
    metavar="P",
    show_default=True,
    help="With --suggested, file only what is so sure, from 0 to 1.",
)
@click.option("--dry-run", is_flag=True, help="Print the plan, and move nothing.")
def file_tracks(
    tracks: tuple[str, ...],
    folder: str | None,
    new_folder: str | None,
    suggested: bool,
    min_confidence: float,
    dry_run: bool,
) -> None:
    """Move tracks, albums or artists into a folder.

    An album goes with its whole folder, and a loose track with its lyrics. No file is ever
    overwritten, and `tunetree undo` puts them all back.
    """
    is_one_choice = [bool(tracks), new_folder is not None, suggested].count(True) == 1
    if not is_one_choice or (new_folder is None and suggested == (folder is not None)):
        raise click.UsageError(
            "give either tracks or folders and --to FOLDER, or --new-folder NAME, or --suggested"
        )
    library = open_given_library()
    manual_moves.scan_unless_watched(library)
    named = filing_arguments.resolve_arguments(library, tracks)
    mode = _filing_mode(library, dry_run)
    if new_folder is not None:
        engine_requests.view_with_model(library, "learned")
        offer = new_folders.named(library, new_folder)
        target = library.absolute(offer.name) if folder is None else folder
        offered = library.tracks(offer.tracks)
        outcome = filing.file(library, offered, target, mode=mode, dry_run=dry_run)
    elif folder is None:
        outcome = filing.file_suggested(library, min_confidence, mode=mode, dry_run=dry_run)
    else:
        outcome = filing.file(
            library, named.tracks, folder, mode=mode, dry_run=dry_run, named_folders=named.folders
        )
    report_outcome(library, outcome)
