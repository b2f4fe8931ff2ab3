"""The command `tunetree forget`."""

import click

from ...library.organise import lessons as library_lessons
from ...library.wording import counted
from ..options import ID, Command, open_given_library
from ..output import print_message


@click.command(cls=Command, examples=["forget 3 4"])
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=ID)
def forget(ids: tuple[int, ...]) -> None:
    """Retract lessons. No file moves."""
    print_message(
        f"forgot {counted(len(library_lessons.forget(open_given_library(), ids)), 'lesson')}"
    )
