"""Commands that empty the inbox."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import click

from ..library import Library, TunetreeError, engine_requests, settings
from ..library.browse import browsing
from ..library.organise import filing, filing_arguments, suggesting
from ..library.wording import counted
from .options import PATH, PROBABILITY, Command, library, query_of, search_of
from .output import emit, note, short, tell


@click.command(cls=Command, examples=["suggest", "suggest artist:coltrane"])
@click.argument("query", nargs=-1)
def suggest(query: tuple[str, ...]) -> None:
    """Suggest up to three taste folders for each unfiled track."""
    opened = library()
    engine_requests.settled_view(opened, "learned")
    with opened.snapshot():
        found = suggesting.suggestions(
            opened, browsing.find(opened, search_of(("is:unfiled", *query)))
        )
        paths, relative = opened.paths(found), short(opened)
    order = sorted(found, key=lambda track: (-found[track][0].confidence, paths[track]))

    def lines() -> Iterator[str]:
        for track in order:
            yield relative(paths[track])
            yield from (_line(own) for own in found[track])
        if not found:
            note("nothing to suggest: that takes unfiled tracks and a taste folder")

    def folders(track: int) -> list[dict[str, object]]:
        return [
            {"folder": s.folder, "confidence": round(s.confidence, 4), "reason": s.reason}
            for s in found[track]
        ]

    emit(({"path": paths[track], "folders": folders(track)} for track in order), lines)


def _line(own: suggesting.Suggestion) -> str:
    share = f"{own.confidence:.0%}"
    return f"  {share:>4}  {own.name}" + ("" if share == "0%" else f": {own.reason}")


def _mode(opened: Library, dry_run: bool) -> str:
    if mode := filing.chosen_mode(opened):
        return mode
    if dry_run or not sys.stdin.isatty():
        return "move"
    note("Filing can move files, copy them, or never touch them and only record where they belong.")
    note("Moving breaks the paths that programs such as Rekordbox, Mixxx and beets remember.")
    chosen: str = click.prompt(
        "From now on, in this library",
        type=click.Choice(settings.FILING_MODES),
        default="move",
        err=True,
    )
    filing.choose_mode(opened, chosen)
    return chosen


def _report(opened: Library, outcome: filing.Outcome) -> None:
    relative = short(opened)
    done = (f"{relative(s.source)} → {relative(s.target)}" for s in outcome.steps if not s.error)
    value = {"message": outcome.message(), "files": list(map(asdict, outcome.steps))}
    emit(value, lambda: (*done, outcome.message()))
    complaints = _complaints(outcome.failures)
    if outcome.interrupted:
        complaints.append("interrupted; the rest stays where it is")
    for complaint in complaints if outcome.interrupted else complaints[1:]:
        note(complaint)
    if outcome.interrupted:
        raise click.Abort
    if complaints:
        raise TunetreeError(complaints[0])


def _complaints(failures: Sequence[filing.Step]) -> list[str]:
    """Return one line for the files that stayed for each reason, such as those of an album."""
    by_reason = defaultdict(list)
    for step in failures:
        by_reason[step.error].append(step.source)
    return [
        f"{first} was left where it is"
        + (f", with {counted(len(others), 'other file')}" if others else "")
        + f": {reason}"
        for reason, (first, *others) in by_reason.items()
    ]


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
    "least",
    type=PROBABILITY,
    default=0.8,
    metavar="P",
    show_default=True,
    help="With --suggested, file only what is so sure.",
)
@click.option("--dry-run", is_flag=True, help="Print the plan, and move nothing.")
def file_tracks(
    tracks: tuple[str, ...], folder: str | None, suggested: bool, least: float, dry_run: bool
) -> None:
    """Move tracks, albums or artists into a folder.

    An album goes with its whole folder, and a loose track with its lyrics. No file is ever
    overwritten, and `tunetree undo` puts them all back.
    """
    if (bool(tracks), folder is not None) != (not suggested, not suggested):
        raise click.UsageError("give either tracks or folders and --to FOLDER, or --suggested")
    opened = library()
    filing.catch_up(opened)
    named, mode = filing_arguments.named(opened, tracks), _mode(opened, dry_run)
    if folder is None:
        outcome = filing.file_suggested(opened, least, mode=mode, dry_run=dry_run)
    else:
        outcome = filing.file(
            opened, named.tracks, folder, mode=mode, dry_run=dry_run, named_folders=named.folders
        )
    _report(opened, outcome)


@click.command("filing", cls=Command, examples=["filing", "filing copy"])
@click.argument("mode", required=False, type=click.Choice([*settings.FILING_MODES, "default"]))
def filing_mode(mode: str | None) -> None:
    """Show or choose whether filing moves, copies or never touches files.

    The choice holds for this library alone. `default` withdraws it, so that the setting `filing`
    applies, or else the next filing asks.
    """
    opened = library()
    if mode:
        filing.choose_mode(opened, None if mode == "default" else mode)
    chosen = filing.chosen_mode(opened)
    tell(f"filing in {opened.root}: {chosen or 'not chosen yet'}", mode=chosen)


@click.command(cls=Command, examples=["confirm", "confirm path:Dance"])
@click.argument("query", nargs=-1)
def confirm(query: tuple[str, ...]) -> None:
    """Let tracks that were filed by --suggested teach."""
    opened = library()
    found = opened.tracks(browsing.find(opened, query_of(("is:unconfirmed", *query))))
    tell(f"confirmed {counted(filing.confirm(opened, found), 'track')}")


@click.command(cls=Command, examples=["undo"])
def undo() -> None:
    """Reverse the last filing or lesson."""
    opened = library()
    _report(opened, filing.undo(opened))
