"""The command `tunetree questions`."""

from collections.abc import Iterator

import click

from ...library.organise import teaching
from ..options import SEED, Command, Number, open_given_library, view_name
from ..output import print_result


@click.command(cls=Command, views=True, examples=["questions -n 3"])
@click.option(
    "-n",
    "count",
    type=Number(int, 1, 1000),
    default=5,
    metavar="N",
    show_default=True,
    help="How many.",
)
@click.option("--seed", type=SEED, default=0, metavar="N", help="Draw other questions.")
def questions(count: int, seed: int) -> None:
    """List the questions whose answers would teach most."""
    triples = teaching.questions(open_given_library(), count, view=view_name(), seed=seed)

    def lines() -> Iterator[str]:
        for triple in triples:
            yield "Which two belong together?"
            yield from (f"{track.id:>7}  {track.label}" for track in triple)
        if triples:
            yield "Answer with `tunetree teach closer A B C`, where C is the odd one out."
        else:
            yield "there is nothing to ask"

    print_result([[track.path for track in triple] for triple in triples], lines)
