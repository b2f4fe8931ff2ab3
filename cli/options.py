"""What every command takes, before or after its name, and the arguments that many share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..library import Library, open_library, queries
from ..library.wording import printable

# SQLite's largest integer; an id beyond it is a mistake.
ID = click.IntRange(0, 2**63 - 1)
COUNT = click.IntRange(1, 1_000_000)
SEED = click.IntRange(0, 2**32 - 1)
# Paths complete in the shell, but whoever uses one says what is wrong with it.
PATH = click.Path(readable=False)
FILE = click.Path(readable=False, path_type=Path)


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(parameter.name)] = value


def _shared(*names: str, **attributes: Any) -> click.Option:
    return click.Option(names, expose_value=False, callback=_remember, **attributes)


class Command(click.Command):
    """Takes `--library` and `--json`, and with `views` also `--view`. Its help has examples."""

    def __init__(
        self, *args: Any, examples: Sequence[str], views: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples
        if views:
            self.params.append(
                _shared("--view", metavar="NAME", help="Use this view, not `learned`.")
            )
        self.params += [
            _shared("--library", metavar="FOLDER", help="Use this folder, not the last one given."),
            _shared("--json", is_flag=True, help="Print one JSON value."),
        ]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  tunetree {example}\n")


class Group(Command, click.Group):
    command_class = Command


def given(name: str) -> Any:
    return click.get_current_context().meta.get(name)


def query_of(words: Sequence[str]) -> str:
    """Join a query's words. One that makes no sense is no error, but is pointed out."""
    query = " ".join(words)
    for part in queries.unclear(query):
        click.echo(f"`{printable(part)}` is not understood; see `tunetree tracks --help`", err=True)
    return query


def view_name() -> str:
    return str(given("view") or "learned")


def library(folder: str | None = None) -> Library:
    """Open the library of a FOLDER argument, which is remembered, or else of `--library`."""
    opened = open_library(
        given("library") if folder is None else folder, remember=folder is not None
    )
    click.get_current_context().call_on_close(opened.close)
    return opened
