"""The `tunetree` command, which finds the subcommand, runs it and reports its failures."""

import gc
import importlib
import keyword
import logging
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import click

from ..engine.options import SINGLE_THREAD_ENV
from ..library import EXPECTED, explain
from ..library.wording import printable
from . import streams
from .options import Group
from .progress_line import progress_line


class _Section(NamedTuple):
    """A heading of `--help`, the package that holds its commands, and their names in order."""

    title: str
    package: str
    commands: str


_SECTIONS = (
    _Section("Running", "running", "browse demo scan daemon service status"),
    _Section("Looking", "browsing", "tracks searches show tree similar duplicates"),
    _Section("Filing", "filing", "suggest file filing confirm undo"),
    _Section("Teaching", "teaching", "teach rate questions lessons forget import"),
    _Section("Learning", "learning", "view folder groups constraints evaluate"),
    _Section("Other players", "players", "playlist export mpd subsonic"),
    _Section("Upkeep", "maintenance", "backup restore purge doctor lastfm completion"),
)
# A command's module has the command's name, with an underscore after a keyword such as `import`.
_MODULES = {
    name: f".{section.package}.{name}{'_' if keyword.iskeyword(name) else ''}"
    for section in _SECTIONS
    for name in section.commands.split()
}
# Shells use this exit status for a program that Ctrl-C has ended.
_INTERRUPTED = 130
# Garbage is collected after this many allocations. At Python's default of 700, collections take a
# quarter of the time of a command that holds an object for each track.
_GC_THRESHOLD = 50_000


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


class _LazyCommands(Mapping[str, click.Command]):
    """The commands by name. A command's module is imported only when that command is needed."""

    def __getitem__(self, name: str) -> click.Command:
        members = vars(importlib.import_module(_MODULES[name], __package__)).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == name)

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class _TopGroup(Group):
    """The top-level group, which lists its commands in sections and reports their failures."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in _SECTIONS:
            commands = (self.commands[name] for name in section.commands.split())
            with formatter.section(section.title):
                formatter.write_dl([(f"{c.name:11}", c.get_short_help_str(66)) for c in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reporting_failures():
            return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and os.path.isdir(args[0]) and not ctx.resilient_parsing:
            command = printable(shlex.join(["tunetree", "browse", args[0]]))
            ctx.fail(f"A folder is no command. To open it, run `{command}`.")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reporting_failures():
            return super().invoke(ctx)


@click.group(
    "tunetree",
    cls=_TopGroup,
    commands=_LazyCommands(),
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
    if context.invoked_subcommand != "daemon":  # It runs for months, and must stay small.
        gc.set_threshold(_GC_THRESHOLD)
    if context.invoked_subcommand is None:
        from .running.browse import browse

        context.invoke(browse)


def _restart_in_utf8_mode() -> None:
    """Run this command again in Python's UTF-8 mode, which its children inherit.

    In an ASCII locale a name with an accent can be neither matched with a tag nor written, and the
    encoding of file names is fixed once Python has started.
    """
    os.environ["PYTHONUTF8"] = "1"
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main() -> None:
    """Prepare the process, and run the command that `sys.argv` names."""
    if sys.getfilesystemencoding() == "ascii":
        _restart_in_utf8_mode()
    streams.prepare()
    os.environ.update(SINGLE_THREAD_ENV)
    logging.getLogger().addHandler(logging.NullHandler())  # only the daemon keeps a log
    with progress_line.following_this_thread():
        tunetree(prog_name="tunetree")
