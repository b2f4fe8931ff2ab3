"""The command `tunetree export`."""

from dataclasses import asdict
from pathlib import Path

import click

from ...library.exchange import exports
from ...library.wording import counted
from ..options import (
    FILE,
    Group,
    open_given_library,
    view_name,
)
from ..output import print_message, print_result, table


@click.group(
    cls=Group,
    views=True,
    examples=["export m3u -o ~/Playlists --keep", "export rekordbox --view mood -o crates.xml"],
)
def export() -> None:
    """Write a whole view for other programs."""


def _add_format(name: str, description: str) -> None:
    """Add the subcommand of `export` that writes one format."""

    @export.command(
        name, views=True, help=f"Write {description}.", examples=[f"export {name} -o PATH"]
    )
    @click.option("-o", "--output", type=FILE, required=True, metavar="PATH", help="Where to.")
    @click.option("--relative", is_flag=True, hidden=name != "m3u", help="Use relative paths.")
    @click.option("--keep", is_flag=True, help="Have the daemon keep it current.")
    def write(output: Path, relative: bool, keep: bool) -> None:
        exported = exports.export(
            open_given_library(), name, output, view=view_name(), relative=relative, keep=keep
        )
        message = f"exported {counted(exported.tracks, 'track')} to {output}{exported.omissions}"
        print_message(message, **asdict(exported))


for _name, _description in exports.FORMATS.items():
    _add_format(_name, _description)


@export.command("list", examples=["export list"])
def list_kept() -> None:
    """List the exports that the daemon keeps current."""
    kept_exports = exports.kept_exports(open_given_library())
    print_result(
        list(map(asdict, kept_exports)),
        lambda: table(
            ("format", "view", "path"), ((k.format, k.view, k.target) for k in kept_exports)
        ),
    )


@export.command(examples=["export stop ~/Playlists"])
@click.argument("path", type=FILE)
def stop(path: Path) -> None:
    """Stop keeping an export current. Its files stay."""
    exports.stop_keeping(open_given_library(), path)
    print_message(f"{path} is no longer kept current")
