"""Commands that look after the installation and the library."""

import sys
import threading
from dataclasses import asdict
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from ..library import TunetreeError, engine_requests
from ..library.exchange import attribution
from ..library.exchange import lastfm as service
from ..library.maintenance import backups, purging
from ..library.maintenance.doctor import examine
from ..library.wording import counted
from .options import FILE, Command, Group, given, library
from .output import emit, note, table, tell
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
    with progress(opened) as heartbeat:
        done = backups.restore(opened, file, heartbeat)
    absent = f"; {done.absent:,} missing here" if done.absent else ""
    restored = f"{counted(done.lessons, 'lesson')} and {counted(done.plays, 'play')}"
    tell(f"restored {restored} for {counted(done.tracks, 'track')}{absent}", **asdict(done))


@click.command(cls=Command, examples=["purge", "purge --dry-run", "purge --yes"])
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="List the tracks, and forget nothing.")
@click.option("--unreachable", is_flag=True, help="Include the tracks of disks that are away.")
def purge(yes: bool, dry_run: bool, unreachable: bool) -> None:
    """Forget deleted tracks, with their plays and lessons.

    Tracks on a disk that is not plugged in, and those in ignored folders, are spared.
    """
    opened = library()
    planned = purging.plan(opened, unreachable=unreachable)
    paths = sorted(opened.paths(planned.tracks).values())
    for path in paths:
        note(f"missing: {path}")
    for reason, count in planned.spared.items():
        note(f"sparing {counted(count, 'track')}: {reason}")
    facts = {"tracks": paths, "spared": sum(planned.spared.values())}
    if dry_run or not paths:
        verb = "would purge" if dry_run else "purged"
        tell(f"{verb} {counted(len(paths), 'missing track')}", backup=None, **facts)
        return
    if not yes:
        _confirm(f"forget {counted(len(paths), 'track')}, with any plays and lessons")
    count, saved = purging.purge(opened, planned)
    message = f"purged {counted(count, 'missing track')}; to take that back, restore {saved}"
    tell(message, backup=str(saved), **facts)


def _confirm(act: str) -> None:
    if not sys.stdin.isatty():
        raise TunetreeError(f"nothing was changed; add --yes to {act}")
    if not click.confirm(f"{act.capitalize()}?", err=True):
        raise TunetreeError("nothing was changed")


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
    engine_requests.wait_for(opened, "relearn")
    tell(f"fetched {counted(count, 'artist')}. {attribution.LASTFM}")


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
