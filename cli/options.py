"""What every command takes, before or after its name, and the arguments that many share."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..library import Library, TunetreeError, open_library
from ..library.browse import query_language
from ..library.typed_paths import typed_path
from ..library.wording import printable


class _Number(click.FloatRange):
    """A number within a range. click lets `nan` through, as it is neither too low nor too high."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


class _LibraryPath(click.Path):
    """Completes in the shell, and is passed on as it was typed for the library to look up."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value


class _File(click.Path):
    """Completes in the shell. Whoever opens it says what is wrong with it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return typed_path(str(value))


# SQLite's largest integer; an id beyond it is a mistake.
ID = click.IntRange(0, 2**63 - 1)
COUNT = click.IntRange(1, 1_000_000)
SEED = click.IntRange(0, 2**32 - 1)
PROBABILITY = _Number(0, 1)
MINUTES = _Number(0, 1_000_000, min_open=True)
PATH = _LibraryPath()
FILE = _File()


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(parameter.name)] = str(value) if isinstance(value, Path) else value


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
            _shared(
                "--library",
                type=FILE,
                metavar="FOLDER",
                help="Use this folder, not the last one given.",
            ),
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
    """Join the words of a query that changes or writes something, and refuse any doubtful term."""
    if not all(word.strip() for word in words):
        raise TunetreeError("the query has an empty term, which every track would match; remove it")
    return query_language.require_exact(" ".join(words))


def search_of(words: Sequence[str]) -> str:
    """Join the words of a query that only lists. A doubtful term is pointed out, and no error."""
    query = " ".join(words)
    for fault in query_language.faults(query):
        click.echo(printable(fault), err=True)
    return query


def view_name() -> str:
    return str(given("view") or "learned")


def library(folder: str | None = None) -> Library:
    """Open the library of a FOLDER argument, which is remembered, or else of `--library`."""
    opened = open_library(
        given("library") if folder is None else str(typed_path(folder)), remember=folder is not None
    )
    click.get_current_context().call_on_close(opened.close)
    return opened
