"""Commands that set up the learning, and that show what it has found."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import click

from ..library.browse import learning_reports
from ..library.exchange.attribution import credit_lines
from ..library.organise import folders, views
from .options import COUNT, FILE, ID, PATH, SEED, Command, Group, library, view_name
from .output import emit, short, table, tell

F = TypeVar("F", bound=Callable[..., Any])
_LISTED = 15  # rows of a list that `evaluate` prints; its JSON has them all


def _shares(shares: Mapping[str, float]) -> str:
    return ", ".join(
        f"{name} {shares[name]:.0%}" for name in sorted(shares, key=lambda n: -shares[n])
    )


@click.group(cls=Group, examples=["view add groove --facets rhythm,dynamics", "view list"])
def view() -> None:
    """Add, set up, list or remove views."""


def _setup(command: F) -> F:
    methods = click.Choice(list(views.VIEW_METHODS))
    for option in (
        click.option(
            "--albums/--no-albums", default=None, help="Keep an unfiled album together, or not."
        ),
        click.option(
            "--facets",
            metavar="A,B",
            help=f"Listen only to some of: {', '.join(views.ALL_FACETS)}; or to `paper`.",
        ),
        click.option("--method", type=methods, help="How it learns."),
    ):
        command = option(command)
    return command


@view.command(
    examples=[
        "view add groove --facets rhythm,dynamics",
        "view add paper --method metric+constrained",
    ]
)
@click.argument("name")
@_setup
def add(name: str, method: str | None, facets: str | None, albums: bool | None) -> None:
    """Add a learned view with its own lessons and metric. It ignores your folders."""
    chosen = facets.split(",") if facets else ()
    views.add(
        library(), name, method=method or "default", facets=chosen, albums=albums is not False
    )
    tell(f"added the view {name}; teach it with `tunetree teach --view`")


@view.command("set", examples=["view set learned --no-albums", "view set groove --facets all"])
@click.argument("name")
@_setup
def configure(name: str, method: str | None, facets: str | None, albums: bool | None) -> None:
    """Change how a learned view learns. Its lessons stay."""
    chosen = None if facets is None else [] if facets == "all" else facets.split(",")
    views.configure(library(), name, method=method, facets=chosen, albums=albums)
    tell(f"relearned the view {name}")


@view.command("list", examples=["view list"])
def list_views() -> None:
    """List the views, and what each learned one weighs."""
    found = views.every(library())
    emit(
        [
            {
                "name": v.name,
                "method": v.method,
                "facets": v.report.facets,
                "albums": bool(v.albums),
            }
            for v in found
        ],
        lambda: table(
            ("view", "method", "weights"),
            ((v.name, v.method, _shares(v.report.facets)) for v in found),
        ),
    )


@view.command(examples=["view remove groove"])
@click.argument("name")
def remove(name: str) -> None:
    """Remove an added view, and its lessons."""
    views.remove(library(), name)
    tell(f"removed the view {name}")


@click.command(
    cls=Command,
    examples=["folder", "folder Soundtracks --role taste", "folder ~/Downloads --role inbox"],
)
@click.argument("path", required=False, type=PATH)
@click.option(
    "--role", type=click.Choice([*folders.ROLES, "auto"]), help="Set it; `auto` infers it."
)
def folder(path: str | None, role: str | None) -> None:
    """Show the roles of folders, or set one."""
    if role and path is None:
        raise click.UsageError("--role needs a PATH")
    opened = library()
    if role and path is not None:
        folders.set_role(opened, path, next((own for own in folders.ROLES if own == role), None))
    found, relative = folders.roles(opened, path), short(opened)
    rows = ((f.role + "*" * f.chosen, f.tracks, relative(f.path)) for f in found)
    emit(
        list(map(asdict, found)),
        lambda: table(("role", "tracks", "folder (* marks a role that you set)"), rows),
    )


@click.command(
    cls=Command,
    views=True,
    examples=["groups -k 4", "groups -k 4 --lessons pairs.csv --method penalties"],
)
@click.option("-k", type=int, required=True, metavar="K", help="How many groups.")
@click.option(
    "--lessons",
    type=FILE,
    metavar="FILE",
    help="Obey these too, without storing them.",
)
@click.option(
    "--method",
    type=click.Choice(list(learning_reports.GROUPING_METHODS)),
    default="default",
    help="How to group.",
)
@click.option("--paper-features", is_flag=True, help="Use the k-means paper's 35 features.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Start from elsewhere.")
def groups(k: int, lessons: Path | None, method: str, paper_features: bool, seed: int) -> None:
    """Divide the library into K flat groups under the lessons."""
    opened = library()
    found = learning_reports.flat_groups(
        opened,
        k,
        view=view_name(),
        lessons_file=lessons,
        method=method,
        paper_features=paper_features,
        seed=seed,
    )
    paths, relative = opened.paths(track for _, own in found for track in own), short(opened)

    def lines() -> Iterator[str]:
        for name, own in found:
            yield f"{name} ({len(own):,})"
            yield from (f"  {relative(paths[track])}" for track in own)

    emit([{"name": name, "tracks": [paths[track] for track in own]} for name, own in found], lines)


@click.command(cls=Command, views=True, examples=["constraints", "constraints 3"])
@click.argument("lesson", required=False, type=ID)
@click.option(
    "-n", "count", type=COUNT, default=10, metavar="N", show_default=True, help="The sample's size."
)
def constraints(lesson: int | None, count: int) -> None:
    """Count and test the constraints, or those of one lesson."""
    opened = library()
    audit = learning_reports.constraints(opened, lesson, view=view_name(), shown=count)
    tracks = {t.id: t for t in opened.tracks({t for a, b, c, _ in audit.sample for t in (a, b, c)})}
    sample = [(tracks[a], tracks[b], tracks[c], held) for a, b, c, held in audit.sample]

    def lines() -> Iterator[str]:
        yield f"{audit.count:,} constraints, {audit.satisfied:.1%} satisfied"
        rows = (("yes" if held else "no", a.label, b.label, c.label) for a, b, c, held in sample)
        yield from table(("holds", "this", "is closer to this", "than to this"), rows)

    shown = [
        {"closer": [a.path, b.path], "than": c.path, "satisfied": held} for a, b, c, held in sample
    ]
    emit({"count": audit.count, "satisfied": audit.satisfied, "sample": shown}, lines)


@click.command(cls=Command, views=True, examples=["evaluate"])
@click.option("--seed", type=SEED, default=0, metavar="N", help="Hold out other artists together.")
def evaluate(seed: int) -> None:
    """Measure every method on your folders, artists held out."""
    opened = library()
    found = learning_reports.evaluate(opened, view=view_name(), seed=seed)
    paths, relative = opened.paths(track for track, _ in found.misplaced), short(opened)

    def lines() -> Iterator[str]:
        if found.scores:
            yield f"Filing {found.held_out:,} of your tracks, each without knowing its artist:"
            rows = (
                (name, *(f"{x:.2f}" for x in asdict(score).values()))
                for name, score in found.scores.items()
            )
            yield from table(
                ("method", "accuracy", "purity", "entropy", "constraints satisfied"), rows
            )
        else:
            yield "Accuracy cannot be measured until two taste folders each hold two artists."
        yield from ("", f"Your taste weighs {_shares(found.facets)}.")
        if found.sources:
            yield f"Other evidence is trusted so far: {_shares(found.sources)}."
            yield from credit_lines(found.sources)
        if found.confusions:
            yield ""
            yield from table(("folder", "is taken for", "times"), found.confusions[:_LISTED])
        if found.misplaced:
            yield ""
            strays = ((to, relative(paths[track])) for track, to in found.misplaced[:_LISTED])
            yield from table(("would fit", "filed track that looks misplaced"), strays)

    value = asdict(found) | {
        "confusions": [
            {"folder": opened.absolute(a), "taken_for": opened.absolute(b), "tracks": n}
            for a, b, n in found.confusions
        ],
        "misplaced": [
            {"path": paths[track], "fits": opened.absolute(to)} for track, to in found.misplaced
        ],
    }
    emit(value, lines)
