"""The command `tunetree file`."""

import sys

import click

from ...library import Library, settings
from ...library.organise import filing, filing_arguments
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
    chosen: str = click.prompt(
        "From now on, in this library",
        type=click.Choice(settings.FILING_MODES),
        default="move",
        err=True,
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
@click.option("--suggested", is_flag=True, help="File the inbox as first suggested.")
@click.option(
    "--min-confidence",
    type=PROBABILITY,
    default=0.8,
    metavar="P",
    show_default=True,
    help="With --suggested, file only what is so sure.",
)
@click.option("--dry-run", is_flag=True, help="Print the plan, and move nothing.")
def file_tracks(
    tracks: tuple[str, ...],
    folder: str | None,
    suggested: bool,
    min_confidence: float,
    dry_run: bool,
) -> None:
    """Move tracks, albums or artists into a folder.

    An album goes with its whole folder, and a loose track with its lyrics. No file is ever
    overwritten, and `tunetree undo` puts them all back.
    """
    if (bool(tracks), folder is not None) != (not suggested, not suggested):
        raise click.UsageError("give either tracks or folders and --to FOLDER, or --suggested")
    library = open_given_library()
    filing.scan_for_manual_moves(library)
    named, mode = (
        filing_arguments.resolve_arguments(library, tracks),
        _filing_mode(library, dry_run),
    )
    if folder is None:
        outcome = filing.file_suggested(library, min_confidence, mode=mode, dry_run=dry_run)
    else:
        outcome = filing.file(
            library, named.tracks, folder, mode=mode, dry_run=dry_run, named_folders=named.folders
        )
    report_outcome(library, outcome)
