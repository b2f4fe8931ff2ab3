"""The command `tunetree import`."""

from dataclasses import asdict
from pathlib import Path

import click

from ...library.exchange import imports
from ...library.wording import counted
from ..options import FILE, MAP_OPTION, Group, open_given_library
from ..output import print_message, print_remark
from ..unmatched_names import unmatched_lines
from .import_crates import crates


@click.group(
    "import",
    cls=Group,
    commands=[crates],
    examples=["import plays scrobbles.csv", "import playlist party.m3u", "import crates ~/.mixxx"],
)
def import_evidence() -> None:
    """Read listening history, similar artists, a playlist or crates."""


def _print_result(result: imports.ImportResult) -> None:
    names = [f"{what} (line {line})" for what, line in result.unmatched.items()]
    for remark in unmatched_lines("not in the library", names):
        print_remark(remark)
    message = f"{result.matched:,} of {counted(result.rows, 'row')} matched; {result.new:,} new"
    print_message(message, **asdict(result) | {"unmatched": list(result.unmatched)})


@import_evidence.command(examples=["import plays scrobbles.csv", "import plays listens.zip"])
@click.argument("file", type=FILE)
@click.option(
    "--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024."
)
def plays(file: Path, day_first: bool | None) -> None:
    """Read plays from a CSV file, or from a Last.fm or ListenBrainz export."""
    _print_result(imports.plays(open_given_library(), file, day_first=day_first))


@import_evidence.command(examples=["import artists similar.csv"])
@click.argument("file", type=FILE)
def artists(file: Path) -> None:
    """Read which artists are alike, from the CSV columns `artist` and `similar`."""
    _print_result(imports.artists(open_given_library(), file))


@import_evidence.command(examples=["import playlist party.m3u"])
@click.argument("file", type=FILE)
@MAP_OPTION
def playlist(file: Path, mappings: tuple[str, ...]) -> None:
    """Read an M3U playlist, whose tracks then attract each other."""
    library = open_given_library()
    result = imports.playlist(library, file, mappings)
    _print_result(result)
    if result.rows and not (result.matched or mappings):
        print_remark(f"if its paths are another computer's, add --map 'FOLDER={library.root}'")
