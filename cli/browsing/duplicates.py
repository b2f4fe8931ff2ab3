"""The command `tunetree duplicates`."""

from collections.abc import Iterator

import click

from ...library.browse import similarity
from ...library.wording import counted
from ..options import Command, open_given_library
from ..output import path_shortener, print_result


@click.command(cls=Command, examples=["duplicates"])
def duplicates() -> None:
    """List the files that are the same recording, best copy first."""
    library = open_given_library()
    sets, relative = similarity.duplicates(library), path_shortener(library)

    def lines() -> Iterator[str]:
        for copies in sets:
            for copy in copies:
                quality = "lossless" if copy.lossless else f"{(copy.bitrate or 0) // 1000} kbit/s"
                yield f"{quality:>10}  {relative(copy.path)}"
            yield ""
        yield f"{counted(len(sets), 'recording')} with more than one file"

    print_result([[copy.path for copy in copies] for copies in sets], lines)
