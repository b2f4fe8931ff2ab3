"""The command `tunetree constraints`."""

from collections.abc import Iterator

import click

from ...library.browse import learning_reports
from ..options import COUNT, ID, Command, open_given_library, view_name
from ..output import print_result, table


@click.command(cls=Command, views=True, examples=["constraints", "constraints 3"])
@click.argument("lesson", required=False, type=ID)
@click.option(
    "-n", "count", type=COUNT, default=10, metavar="N", show_default=True, help="The sample's size."
)
def constraints(lesson: int | None, count: int) -> None:
    """Count and test the constraints, or those of one lesson."""
    library = open_given_library()
    audit = learning_reports.constraints(library, lesson, view=view_name(), sample_size=count)
    tracks = {
        t.id: t for t in library.tracks({t for a, b, c, _ in audit.sample for t in (a, b, c)})
    }
    sample = [(tracks[a], tracks[b], tracks[c], held) for a, b, c, held in audit.sample]

    def lines() -> Iterator[str]:
        yield f"{audit.count:,} constraints, {audit.satisfied:.1%} satisfied"
        rows = (("yes" if held else "no", a.label, b.label, c.label) for a, b, c, held in sample)
        yield from table(("holds", "this", "is closer to this", "than to this"), rows)

    sample_json = [
        {"closer": [a.path, b.path], "than": c.path, "satisfied": held} for a, b, c, held in sample
    ]
    print_result({"count": audit.count, "satisfied": audit.satisfied, "sample": sample_json}, lines)
