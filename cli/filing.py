"""Commands that empty the inbox."""

import sys
from collections.abc import Iterator
from dataclasses import asdict

import click

from ..library import Library, TunetreeError, browsing, filing, settings, suggesting, work
from ..library.wording import counted
from .options import PATH, PROBABILITY, Command, library, query_of, search_of
from .output import emit, note, short, tell


@click.command(cls=Command, examples=["suggest", "suggest artist:coltrane"])
@click.argument("query", nargs=-1)
def suggest(query: tuple[str, ...]) -> None:
    """Suggest up to three taste folders for each unfiled track."""
    opened = library()
    work.settled_view(opened, "learned")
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


def _mode(dry_run: bool) -> str:
    if mode := settings.load().filing:
        return mode
    if dry_run or not sys.stdin.isatty():
        return "move"
    note("Filing can move files, copy them, or never touch them and only record where they belong.")
    note("Moving breaks the paths that programs such as Rekordbox, Mixxx and beets remember.")
    chosen: str = click.prompt(
        "From now on", type=click.Choice(settings.FILING_MODES), default="move", err=True
    )
    settings.store("filing", chosen)
    return chosen


def _report(opened: Library, outcome: filing.Outcome) -> None:
    relative = short(opened)
    done = (f"{relative(s.source)} → {relative(s.target)}" for s in outcome.steps if not s.error)
    value = {"message": outcome.summary, "files": list(map(asdict, outcome.steps))}
    emit(value, lambda: (*done, outcome.summary))
    if failures := outcome.failures:
        first = f"{failures[0].source} was left where it is: {failures[0].error}"
        for step in failures[1:]:
            note(f"{step.source} was left where it is: {step.error}")
        raise TunetreeError(first)


@click.command(
    "file",
    cls=Command,
    examples=[
        "file inbox/*.flac --to 'Bar jazz'",
        "file --suggested --min-confidence 0.8 --dry-run",
    ],
)
@click.argument("tracks", metavar="[TRACK]...", nargs=-1, type=PATH)
@click.option(
    "--to",
    "folder",
    type=PATH,
    metavar="FOLDER",
    help="Where to. It is made if need be.",
)
@click.option("--suggested", is_flag=True, help="File each unfiled track as first suggested.")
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
    """Move tracks into a folder, with their lyrics and covers.

    No file is ever overwritten, and `tunetree undo` puts them all back.
    """
    if (bool(tracks), folder is not None) != (not suggested, not suggested):
        raise click.UsageError("give either tracks and --to FOLDER, or --suggested")
    opened = library()
    chosen = [opened.track(name) for name in tracks]
    if folder is None:
        outcome = filing.file_suggested(opened, least, mode=_mode(dry_run), dry_run=dry_run)
    else:
        outcome = filing.file(opened, chosen, folder, mode=_mode(dry_run), dry_run=dry_run)
    _report(opened, outcome)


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
