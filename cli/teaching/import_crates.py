"""The command `tunetree import crates`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...library.wording import counted
from ..options import FILE, MAP_OPTION, Command, open_given_library, shared_option
from ..output import print_message, print_remark, print_result, table
from ..unmatched_names import unmatched_lines

if TYPE_CHECKING:
    from ...library.exchange.crates import CrateImport


@click.command(
    cls=Command,
    views=True,
    examples=[
        "import crates ~/.mixxx",
        "import crates rekordbox.xml --skip Gigs --dry-run",
        "import crates --forget",
    ],
)
@click.argument("file", type=FILE, required=False)
@click.option("--only", multiple=True, metavar="CRATE", help="Read only this crate or folder.")
@click.option("--skip", multiple=True, metavar="CRATE", help="Leave out this crate or folder.")
@click.option("--playlists", is_flag=True, help="Read Mixxx's playlists too.")
@MAP_OPTION
@click.option("--dry-run", is_flag=True, help="List the crates, and change nothing.")
@click.option("--forget", is_flag=True, help="Forget the crates of FILE, or all.")
def crates(
    file: Path | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    playlists: bool,
    mappings: tuple[str, ...],
    dry_run: bool,
    forget: bool,
) -> None:
    """Read the crates of Rekordbox or Mixxx as groups. No file moves."""
    from ...library.exchange.crates import CrateChoice, forget_crates, import_crates

    view = shared_option("view")
    if forget and (playlists or mappings or dry_run):
        raise click.UsageError("--forget goes with none of --dry-run, --map and --playlists")
    if forget and (only or skip):
        raise click.UsageError("--forget takes whole files; for one crate, see `tunetree forget`")
    if forget:
        count = forget_crates(open_given_library(), file, view)
        print_message(f"forgot {counted(count, 'crate')}", forgotten=count)
    elif file:
        choice = CrateChoice(only, skip, playlists)
        result = import_crates(
            open_given_library(), file, choice, view=view, mappings=mappings, dry_run=dry_run
        )
        _print_report(result, dry_run=dry_run)
    else:
        raise click.UsageError("give Rekordbox's XML file, or Mixxx's folder such as ~/.mixxx")


def _print_report(result: "CrateImport", *, dry_run: bool) -> None:
    for remark in _remarks(result):
        print_remark(remark)
    groups = counted(sum(crate.placed > 0 for crate in result.crates), "crate")
    message = (
        f"{'would read' if dry_run else 'read'} {groups} of {result.program} into the"
        f" {result.view} view: {result.matched:,} of {counted(result.rows, 'track')} matched;"
        f" {result.new:,} new, {result.removed:,} taken out"
    )
    rows = [
        (c.tracks, c.matched, "left out" if c.left_out else c.placed, c.name) for c in result.crates
    ]
    print_result(
        {"message": message, **asdict(result)},
        lambda: [*table(("tracks", "matched", "placed", "crate"), rows * dry_run), message],
    )


def _remarks(result: "CrateImport") -> Iterator[str]:
    yield from unmatched_lines("not in the library", result.unmatched)
    if exported := [crate.name for crate in result.crates if crate.exported]:
        yield (
            f"left out {counted(len(exported), 'crate')} that tunetree itself exported, such as"
            f" {exported[0]}; to read one, name it with --only beside the others that you want"
        )
    if left_out := [crate.name for crate in result.crates if crate.left_out and not crate.exported]:
        yield (
            f"left out {counted(len(left_out), 'crate')} whose tracks are mostly in others, such as"
            f" {left_out[0]}; --dry-run lists them"
        )
    overruled = f"your taste folders put {counted(result.overruled, 'track')} in other groups"
    if result.overruled and result.view == "learned":
        yield f"{overruled}, and they win; `--view crates` ignores the folders"
    elif result.overruled:
        yield f"{overruled}, so see the crates with `tunetree tree --view {result.view}`"
