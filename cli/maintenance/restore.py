"""The command `tunetree restore`."""

from dataclasses import asdict
from pathlib import Path

import click

from ...library.wording import counted
from ..options import FILE, Command, open_given_library
from ..output import print_message
from ..progress import progress


@click.command(cls=Command, examples=["restore taste.backup --library ~/Music"])
@click.argument("file", type=FILE)
def restore(file: Path) -> None:
    """Apply a backup to this library, matching tracks by their sound."""
    from ...library.maintenance import backups

    library = open_given_library()
    with progress(library) as heartbeat:
        counts = backups.restore(library, file, heartbeat)
    absent = f"; {counts.absent:,} missing here" if counts.absent else ""
    restored = f"{counted(counts.lessons, 'lesson')} and {counted(counts.plays, 'play')}"
    print_message(
        f"restored {restored} for {counted(counts.tracks, 'track')}{absent}", **asdict(counts)
    )
