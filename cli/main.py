"""The `tunetree` command. It imports only the family of the command that is run."""

import importlib
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ..engine.options import ONE_THREAD
from ..library import EXPECTED, explain
from . import streams
from .options import Group
from .output import printable

# The order of --help.
FAMILIES = {
    "Running": ("running", "browse demo scan daemon service status"),
    "Looking": ("browsing", "tracks show tree similar duplicates"),
    "Filing": ("filing", "suggest file filing confirm undo"),
    "Teaching": ("teaching", "teach questions lessons forget import"),
    "Learning": ("learning", "view folder groups constraints evaluate"),
    "Other players": ("players", "playlist export mpd"),
    "Upkeep": ("maintenance", "backup restore purge doctor lastfm completion"),
}
_MODULES = {name: module for module, names in FAMILIES.values() for name in names.split()}
_INTERRUPTED = 130


@contextmanager
def _reporting_failures() -> Iterator[None]:
    """Turn an expected failure into one line and an exit status."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        raise click.exceptions.Exit(0) from None
    except (KeyboardInterrupt, click.Abort):
        raise click.exceptions.Exit(_INTERRUPTED) from None
    except EXPECTED as error:
        click.echo(f"tunetree: {printable(explain(error))}", err=True)
        raise click.exceptions.Exit(1) from None


class _Commands(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(importlib.import_module(f".{_MODULES[cmd_name]}", __package__)).values()
        commands = [member for member in members if isinstance(member, click.Command)]
        nested = [own for c in commands if isinstance(c, Group) for own in c.commands.values()]
        return next(c for c in commands if c.name == cmd_name and c not in nested)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, (_, names) in FAMILIES.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names.split()))
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:11}", c.get_short_help_str(66)) for c in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reporting_failures():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reporting_failures():
            return super().invoke(ctx)


@click.group(
    "tunetree",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    examples=["browse ~/Music", "demo", "service install"],
)
@click.version_option(package_name="tunetree", message="%(prog)s %(version)s")
@click.pass_context
def tunetree(context: click.Context) -> None:
    """Learn how you organise music, and arrange the rest the same way.

    With no command, open the browser.
    """
    if context.invoked_subcommand is None:
        from .running import browse

        context.invoke(browse)


def _restart_in_utf8_mode() -> None:
    """Run this command again in Python's UTF-8 mode, which its children inherit.

    In an ASCII locale a name with an accent can be neither matched with a tag nor written, and the
    encoding of file names is fixed once Python has started.
    """
    os.environ["PYTHONUTF8"] = "1"
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        _restart_in_utf8_mode()
    streams.prepare()
    os.environ.update(ONE_THREAD)
    logging.getLogger().addHandler(logging.NullHandler())  # only the daemon keeps a log
    tunetree(prog_name="tunetree")
