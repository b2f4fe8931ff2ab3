"""The command `tunetree export`."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ...library.exchange import exports, kept_exports
from ...library.wording import counted
from ..options import COUNT, FILE, MAP_OPTION, Group, open_given_library, view_name
from ..output import print_message, print_result, table
from ..query_arguments import exact_query

_Function = Callable[..., None]
_OUTPUT = click.option("-o", "--output", type=FILE, required=True, metavar="PATH", help="Where to.")
_FLAT = click.option("--flat", is_flag=True, help="Put all groups side by side, not nested.")
# The first release took this option with every format, though only playlists make use of it.
_IGNORED_RELATIVE = click.option("--relative", is_flag=True, hidden=True, expose_value=False)
_SHARED = (
    click.option("--group", metavar="GROUP", help="Only this group, or this saved search."),
    click.option("--depth", type=COUNT, metavar="N", help="Only N levels of groups."),
    click.option("--query", metavar="QUERY", help="Only the tracks that this finds."),
    click.option(
        "--searches/--no-searches",
        default=None,
        help="Add the saved searches, as a whole export of `learned` does.",
    ),
    MAP_OPTION,
    click.option("--keep", is_flag=True, help="Have the daemon keep it current."),
)


def _shared_options(function: _Function) -> _Function:
    for option in reversed(_SHARED):
        function = option(function)
    return function


@click.group(
    cls=Group,
    views=True,
    examples=[
        "export m3u -o ~/Playlists --keep",
        "export mpd --depth 2 --keep",
        "export rekordbox --view mood -o crates.xml",
    ],
)
def export() -> None:
    """Write a view's groups for other programs."""


def _export(
    format: str, *, output: Path | None = None, query: str | None, keep: bool, **options: Any
) -> None:
    chosen = exports.ExportOptions(query="" if query is None else exact_query([query]), **options)
    exported = exports.export(
        open_given_library(), format, output, view=view_name(), options=chosen, keep=keep
    )
    what = f"{counted(exported.tracks, 'track')} in {counted(exported.groups, 'group')}"
    print_message(f"exported {what} to {output or 'MPD'}{exported.omissions}", **asdict(exported))


@export.command(
    views=True,
    examples=[
        "export m3u -o ~/Playlists --keep",
        "export m3u -o ~/Phone --flat --depth 2 --map ~/Music=/storage/emulated/0/Music",
    ],
)
@_OUTPUT
@_FLAT
@click.option("--relative", is_flag=True, help="Use relative paths.")
@click.option(
    "--suffix",
    type=click.Choice(["m3u8", "m3u"]),
    default="m3u8",
    help="End the files' names in this. Some programs, such as beets, need m3u.",
)
@_shared_options
def m3u(**arguments: Any) -> None:
    """Write a folder of M3U8 playlists."""
    _export("m3u", **arguments)


@export.command(views=True, examples=["export links --view mood -o ~/Moods"])
@_OUTPUT
@_FLAT
@_IGNORED_RELATIVE
@_shared_options
def links(**arguments: Any) -> None:
    """Write a tree of symbolic links."""
    _export("links", **arguments)


@export.command(views=True, examples=["export rekordbox -o crates.xml --map '~/Music=D:\\Music'"])
@_OUTPUT
@_FLAT
@_IGNORED_RELATIVE
@click.option("--estimates", is_flag=True, help="Estimate the tempo and key where tags have none.")
@_shared_options
def rekordbox(**arguments: Any) -> None:
    """Write Rekordbox XML."""
    _export("rekordbox", **arguments)


@export.command(views=True, examples=["export mpd --depth 2 --keep", "export mpd --remove"])
@click.option("--flat", is_flag=True, hidden=True, expose_value=False)  # MPD's always are.
@_shared_options
@click.option("--remove", is_flag=True, help="Delete all the playlists that exports have stored.")
def mpd(remove: bool, **arguments: Any) -> None:
    """Store the groups as MPD's own playlists."""
    from ...library.exchange import mpd_exports

    if not remove:
        _export("mpd", **arguments)
    elif any(arguments.values()):
        raise click.UsageError("--remove goes with no other option")
    else:
        mpd_exports.remove_all(open_given_library())
        print_message("removed the exported playlists from MPD")


@export.command("list", examples=["export list"])
def list_kept() -> None:
    """List the exports that the daemon keeps current."""
    kept = kept_exports.every(open_given_library())
    rows = [(k.format, k.view, k.group or k.options.group, _state(k), k.target) for k in kept]
    print_result(
        list(map(asdict, kept)),
        lambda: (
            table(("format", "view", "group", "state", "path"), rows)
            if rows
            else ["no export is kept current; add --keep to one"]
        ),
    )


def _state(kept: kept_exports.KeptExport) -> str:
    if kept.options.group and kept.group is None:
        return "its group is gone"
    return "to be retried" if kept.failing else "kept"


@export.command(examples=["export stop ~/Playlists", "export stop mpd"])
@click.argument("path", type=FILE)
def stop(path: Path) -> None:
    """Stop keeping an export or a saved playlist current. Its files stay."""
    kept_exports.stop(open_given_library(), path)
    print_message(f"{path} is no longer kept current")
