"""The options that every command takes, before or after its name, and shared argument types."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ..library import Library, open_library
from ..library.listening.stars import MAX_STARS
from ..library.typed_paths import typed_path


class Number(click.types.FloatParamType):
    """A number from `lowest` to `highest`, which is whole if `kind` is `int`.

    Unlike click's ranges, it refuses `nan`, and keeps its bounds out of the help.
    """

    name = "number"

    def __init__(self, kind: type[float], lowest: float, highest: float) -> None:
        self._kind, self._lowest, self._highest = kind, lowest, highest

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with suppress(ValueError):
            if self._lowest <= (number := self._kind(value)) <= self._highest:
                return number
        what = "whole number" if self._kind is int else "number"
        message = f"{value} is not a {what} from {self._lowest:,} to {self._highest:,}."
        raise click.BadParameter(message, ctx, param)


class _LibraryPath(click.Path):
    """A path that the shell completes. It is passed on as typed, for the library to look up."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value


class _File(click.Path):
    """A path that the shell completes, with `~` expanded. It is not checked until it is opened."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return typed_path(str(value))


# An id must fit in an SQLite integer.
ID = Number(int, 0, 2**63 - 1)
COUNT = Number(int, 1, 1_000_000)
SEED = Number(int, 0, 2**32 - 1)
PROBABILITY = Number(float, 0, 1)
MINUTES = Number(float, 0.01, 1_000_000)
STARS = Number(float, 0, MAX_STARS)
# A track or a folder of the library.
PATH = _LibraryPath()
# Any other file or folder.
FILE = _File()
MAP_OPTION = click.option(
    "--map", "mappings", multiple=True, metavar="FROM=TO", help="Rewrite the start of each path."
)


def _store_in_context(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(parameter.name)] = str(value) if isinstance(value, Path) else value


def _shared_option(*names: str, **attributes: Any) -> click.Option:
    """Return an option whose value is stored for all levels of the command, and not passed on."""
    return click.Option(names, expose_value=False, callback=_store_in_context, **attributes)


class Command(click.Command):
    """A command that takes `--library` and `--json`, and whose help ends with examples.

    With `views`, it also takes `--view`.
    """

    def __init__(
        self, *args: Any, examples: Sequence[str], views: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples
        if views:
            self.params.append(
                _shared_option("--view", metavar="NAME", help="Use this view, not `learned`.")
            )
        self.params += [
            _shared_option(
                "--library",
                type=FILE,
                metavar="FOLDER",
                help="Use this folder, not the last one given.",
            ),
            _shared_option("--json", is_flag=True, help="Print one JSON value."),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            takes_query = any(
                isinstance(p, click.Argument) and p.name == "query" for p in self.params
            )
            if takes_query and not error.option_name.startswith("--"):
                ctx.fail(f"{error.message} To exclude a search term, put `--` before the query.")
            raise

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  tunetree {example}\n")


class Group(Command, click.Group):
    """A command with subcommands, all of which take the shared options."""

    command_class = Command


def shared_option(name: str) -> Any:
    """Return the value of the shared option "library", "json" or "view", or None if not given."""
    return click.get_current_context().meta.get(name)


def view_name() -> str:
    """Return the name given with `--view`, or else that of the main learned view."""
    return str(shared_option("view") or "learned")


def open_given_library() -> Library:
    """Open the library of `--library`, or else the default one."""
    return close_with_command(open_library(shared_option("library")))


def close_with_command(library: Library) -> Library:
    """Have a library closed when the command ends, and return it."""
    click.get_current_context().call_on_close(library.close)
    return library
