"""The command `tunetree purge`."""

import click

from ...library.wording import counted
from ..confirmation import confirm
from ..options import Command, open_given_library
from ..output import print_message, print_remark


@click.command(cls=Command, examples=["purge", "purge --dry-run", "purge --yes"])
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="List the tracks, and forget nothing.")
@click.option("--unreachable", is_flag=True, help="Include the tracks of disks that are away.")
def purge(yes: bool, dry_run: bool, unreachable: bool) -> None:
    """Forget deleted tracks, with their plays and lessons.

    Tracks on a disk that is not plugged in, and those in ignored folders, are spared.
    """
    from ...library.maintenance import purging
    from ...library.organise import manual_moves

    library = open_given_library()
    manual_moves.scan_unless_watched(library)
    planned = purging.plan(library, unreachable=unreachable)
    paths = sorted(library.paths(planned.tracks).values())
    for path in paths:
        print_remark(f"missing: {path}")
    for reason, count in planned.spared.items():
        print_remark(f"sparing {counted(count, 'track')}: {reason}")
    json_keys = {"tracks": paths, "spared": sum(planned.spared.values())}
    if dry_run or not paths:
        verb = "would purge" if dry_run else "purged"
        print_message(f"{verb} {counted(len(paths), 'missing track')}", backup=None, **json_keys)
        return
    if not yes:
        confirm(f"forget {counted(len(paths), 'track')}, with any plays and lessons")
    count, saved = purging.purge(library, planned)
    message = f"purged {counted(count, 'missing track')}; to take that back, restore {saved}"
    print_message(message, backup=str(saved), **json_keys)
