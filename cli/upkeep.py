"""Commands that look after the installation and the library."""

import sys
import threading
from dataclasses import asdict
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from ..library import TunetreeError, backups, folders, work
from ..library import lastfm as service
from ..library.doctor import examine
from ..library.wording import counted
from .options import FILE, Command, Group, given, library
from .output import emit, table, tell
from .progress import progress


@click.command(cls=Command, examples=["backup taste.backup"])
@click.argument("file", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="The same as FILE.")
def backup(file: Path | None, output: Path | None) -> None:
    """Write your lessons, roles, views and plays to one file."""
    target = file or output or Path("tunetree.backup")
    backups.backup(library(), target)
    tell(f"wrote {target}", path=str(target.absolute()))


@click.command(cls=Command, examples=["restore taste.backup --library ~/Music"])
@click.argument("file", type=FILE)
def restore(file: Path) -> None:
    """Apply a backup to this library, matching tracks by their sound."""
    opened = library()
    with progress(opened) as pulse:
        done = backups.restore(opened, file, pulse)
    absent = f"; {done.absent:,} missing here" if done.absent else ""
    restored = f"{counted(done.lessons, 'lesson')} and {counted(done.plays, 'play')}"
    tell(f"restored {restored} for {counted(done.tracks, 'track')}{absent}", **asdict(done))


@click.command(cls=Command, examples=["purge"])
def purge() -> None:
    """Forget the missing tracks and their lessons for good."""
    tell(f"purged {counted(folders.purge(library()), 'missing track')}")


@click.command(cls=Command, examples=["doctor"])
def doctor() -> None:
    """Check the installation and the library, and name each remedy."""
    findings = examine(given("library"))
    emit(
        list(map(asdict, findings)), lambda: table(("", ""), ((f.level, f.text) for f in findings))
    )
    if problems := [finding.text for finding in findings if finding.level == "problem"]:
        raise TunetreeError(problems[0])


@click.group(cls=Group, examples=["lastfm on", "lastfm fetch"])
def lastfm() -> None:
    """Use Last.fm's similar artists and tags (off by default)."""


@lastfm.command(examples=["lastfm on", "lastfm on < key.txt"])
def on() -> None:
    """Switch it on. Your API key is read from standard input, to keep it out of any history."""
    asked = sys.stdin.isatty()
    service.switch_on(
        click.prompt("API key", hide_input=True, err=True) if asked else sys.stdin.readline(1000)
    )
    tell("Last.fm is on: the daemon will send it the names of your artists")


@lastfm.command(examples=["lastfm off"])
def off() -> None:
    """Switch it off, and delete the key."""
    service.switch_off()
    tell("Last.fm is off")


@lastfm.command(examples=["lastfm fetch"])
def fetch() -> None:
    """Fetch now what the daemon would fetch in the background."""
    opened = library()
    count = service.fetch(opened, threading.Event())
    work.wait_for(opened, "relearn")
    tell(f"fetched {counted(count, 'artist')}")


@click.command(
    cls=Command,
    examples=[
        "completion bash > ~/.local/share/bash-completion/completions/tunetree",
        "completion fish > ~/.config/fish/completions/tunetree.fish",
    ],
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    complete = get_completion_class(shell)
    assert complete is not None
    script = complete(context.find_root().command, {}, "tunetree", "_TUNETREE_COMPLETE").source()
    emit(script, script.splitlines)
