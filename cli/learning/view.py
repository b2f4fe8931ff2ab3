"""The command `tunetree view`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ...library.organise import views
from ..options import Group, open_given_library
from ..output import percentages, print_message, print_result, table

F = TypeVar("F", bound=Callable[..., Any])


@click.group(cls=Group, examples=["view add groove --facets rhythm,dynamics", "view list"])
def view() -> None:
    """Add, set up, list or remove views."""


def _view_options(command: F) -> F:
    """Add the options that `view add` and `view set` share to a command."""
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
@_view_options
def add(name: str, method: str | None, facets: str | None, albums: bool | None) -> None:
    """Add a learned view with its own lessons and metric. It ignores your folders."""
    chosen = facets.split(",") if facets else ()
    views.add(
        open_given_library(),
        name,
        method=method or "default",
        facets=chosen,
        albums=albums is not False,
    )
    print_message(f"added the view {name}; teach it with `tunetree teach --view`")


@view.command("set", examples=["view set learned --no-albums", "view set groove --facets all"])
@click.argument("name")
@_view_options
def configure(name: str, method: str | None, facets: str | None, albums: bool | None) -> None:
    """Change how a learned view learns. Its lessons stay."""
    chosen = None if facets is None else [] if facets == "all" else facets.split(",")
    views.configure(open_given_library(), name, method=method, facets=chosen, albums=albums)
    print_message(f"relearned the view {name}")


@view.command("list", examples=["view list"])
def list_views() -> None:
    """List the views, and what each learned one weighs."""
    all_views = views.every(open_given_library())
    print_result(
        [
            {
                "name": v.name,
                "method": v.method,
                "facets": v.report.facets,
                "albums": bool(v.albums),
            }
            for v in all_views
        ],
        lambda: table(
            ("view", "method", "weights"),
            ((v.name, v.method, percentages(v.report.facets)) for v in all_views),
        ),
    )


@view.command(examples=["view remove groove"])
@click.argument("name")
def remove(name: str) -> None:
    """Remove an added view, and its lessons."""
    views.remove(open_given_library(), name)
    print_message(f"removed the view {name}")
