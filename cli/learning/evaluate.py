"""The command `tunetree evaluate`."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from ...library.browse import learning_reports
from ...library.exchange.attribution import credit_lines
from ..options import SEED, Command, open_given_library, view_name
from ..output import path_shortener, percentages, print_result, table

# Each list is cut to this many rows, so that the report fits on a screen. The JSON has them all.
_MAX_ROWS = 15


@click.command(cls=Command, views=True, examples=["evaluate"])
@click.option("--seed", type=SEED, default=0, metavar="N", help="Hold out other artists together.")
def evaluate(seed: int) -> None:
    """Measure every method on your folders, artists held out."""
    library = open_given_library()
    evaluation = learning_reports.evaluate(library, view=view_name(), seed=seed)
    paths, relative = (
        library.paths(track for track, _ in evaluation.misplaced),
        path_shortener(library),
    )

    def lines() -> Iterator[str]:
        if evaluation.scores:
            yield f"Filing {evaluation.held_out:,} of your tracks, each without knowing its artist:"
            rows = (
                (name, *(f"{x:.2f}" for x in asdict(score).values()))
                for name, score in evaluation.scores.items()
            )
            yield from table(
                ("method", "accuracy", "purity", "entropy", "constraints satisfied"), rows
            )
        else:
            yield "Accuracy cannot be measured until two taste folders each hold two artists."
        yield from ("", f"Your taste weighs {percentages(evaluation.facets)}.")
        if evaluation.sources:
            yield f"Other evidence is trusted so far: {percentages(evaluation.sources)}."
            yield from credit_lines(evaluation.sources)
        if evaluation.confusions:
            yield ""
            yield from table(("folder", "is taken for", "times"), evaluation.confusions[:_MAX_ROWS])
        if evaluation.misplaced:
            yield ""
            misplaced = (
                (to, relative(paths[track])) for track, to in evaluation.misplaced[:_MAX_ROWS]
            )
            yield from table(("would fit", "filed track that looks misplaced"), misplaced)

    value = asdict(evaluation) | {
        "confusions": [
            {"folder": library.absolute(a), "taken_for": library.absolute(b), "tracks": n}
            for a, b, n in evaluation.confusions
        ],
        "misplaced": [
            {"path": paths[track], "fits": library.absolute(to)}
            for track, to in evaluation.misplaced
        ],
    }
    print_result(value, lines)
