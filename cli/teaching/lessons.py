"""The command `tunetree lessons`."""

import click

from ...library.organise import lessons as library_lessons
from ..options import Command, open_given_library
from ..output import print_remark, print_result
from .lesson_output import lesson_json, lesson_lines


@click.command(cls=Command, examples=["lessons"])
def lessons() -> None:
    """List the lessons in force, and what each did."""
    library = open_given_library()
    with library.snapshot():
        in_force = library_lessons.in_force(library)
        print_result(
            (lesson_json(library, lesson) for lesson in in_force),
            lambda: (line for lesson in in_force for line in lesson_lines(library, lesson)),
        )
    if not in_force:
        print_remark(
            "no lessons yet: move a file between your folders, or see `tunetree teach --help`"
        )
