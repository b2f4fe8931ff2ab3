"""Commands that run tunetree, or say how it is running."""

import logging
import os
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import click

from ..library import Library, TunetreeError, engine_requests, registry
from ..library.browse import browsing
from ..library.settings import MAX_JOBS
from ..library.status import status as status_of
from .options import PATH, Command, Group, given, library
from .output import emit, note, printable, table, tell
from .progress import progress


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        raise TunetreeError(
            "the browser needs a terminal; try `tunetree tree` or `tunetree --help`"
        )


def _run_browser(opened: Library | None, *, hint: str | None = None) -> None:
    from ..daemon import browser_watcher
    from ..tui.app import run

    run(opened, browser_watcher.start, hint=hint)


@click.command(cls=Command, examples=["browse ~/Music"])
@click.argument("folder", required=False, type=PATH)
def browse(folder: str | None) -> None:
    """Open the browser, which watches and analyses if no daemon does."""
    known = folder or given("library") or registry.remembered_folder()
    opened = library(folder) if known else None
    _require_terminal()
    _run_browser(opened)


@click.command(cls=Command, examples=["demo"])
def demo() -> None:
    """Browse a small synthesised library in a temporary folder."""
    _require_terminal()
    from ..library.demo import build

    with tempfile.TemporaryDirectory(prefix="tunetree-") as folder:
        for kind in ("data", "config", "cache"):
            os.environ[f"XDG_{kind.upper()}_HOME"] = os.path.join(folder, f".{kind}")
        root = Path(folder, "Music")
        command = build(root)
        opened = registry.open_library(str(root))
        _run_browser(opened, hint=f"Try this in another terminal: {command}")


@click.command(cls=Command, examples=["scan ~/Music", "scan --jobs 2"])
@click.argument("folder", required=False, type=PATH)
@click.option("-j", "--jobs", type=click.IntRange(1, MAX_JOBS), help="Analyse so many at once.")
@click.option("--retry", is_flag=True, help="Try the files that failed again.")
def scan(folder: str | None, jobs: int | None, retry: bool) -> None:
    """Bring everything up to date, and exit."""
    opened = library(folder)
    before = status_of(opened).analyses_run
    with progress(opened) as heartbeat:
        engine_requests.scan(opened, jobs=jobs, retry=retry, heartbeat=heartbeat)
    state = status_of(opened)
    for track in opened.tracks(browsing.find(opened, "is:failed")):
        note(f"failed: {track.path}: {track.error}")
    for warning in state.warnings:
        note(warning)
    counts = {
        "analysed now": state.analyses_run - before,
        "failed": state.failed,
        "missing": state.missing,
    }
    details = "".join(f"; {count:,} {what}" for what, count in counts.items() if count)
    emit(asdict(state), lambda: [state.summary + details])


@click.command(cls=Command, examples=["daemon ~/Music"])
@click.argument("folder", required=False, type=PATH)
def daemon(folder: str | None) -> None:
    """Watch in the foreground until SIGTERM or SIGINT."""
    from ..daemon.main import run

    class Plain(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return printable(super().format(record))

    handler = logging.StreamHandler()
    # The journal adds its own time.
    clock = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    handler.setFormatter(Plain(f"{clock}%(message)s", "%H:%M:%S"))
    logging.getLogger("tunetree").addHandler(handler)
    logging.getLogger("tunetree").setLevel(logging.INFO)
    run(library(folder))


@click.command(cls=Command, examples=["status", "status --json"])
def status() -> None:
    """Say how the library stands."""
    state, states = status_of(library()), ("analysed", "pending", "failed", "missing")
    rows = [
        ("library", state.root),
        ("state", state.summary),
        (
            "tracks",
            ", ".join(f"{getattr(state, name):,} {name}" for name in states),
        ),
        ("daemon", "running" if state.daemon_running else "not running"),
        *(("warning", warning) for warning in state.warnings),
    ]
    emit(asdict(state), lambda: table(("", ""), rows))


@click.group(cls=Group, examples=["service install", "service status"])
def service() -> None:
    """Manage the systemd user unit."""


@service.command(examples=["service install", "service install ~/Music"])
@click.argument("folder", required=False, type=PATH)
def install(folder: str | None) -> None:
    """Write the unit, enable it and start it."""
    from ..daemon import systemd_unit

    root = library(folder).root
    failure = systemd_unit.install(root)
    outcome = f"it is now watching {root}"
    if failure is not None:
        outcome = (
            f"it could not be started ({failure}); run `systemctl --user enable --now tunetree`"
        )
    tell(
        f"wrote {systemd_unit.unit_path()}; {outcome}",
        unit=str(systemd_unit.unit_path()),
        started=failure is None,
    )


@service.command(examples=["service uninstall"])
def uninstall() -> None:
    """Stop the unit and remove it. The library stays."""
    from ..daemon import systemd_unit

    removed = " and ".join(map(str, systemd_unit.uninstall()))
    tell(f"removed {removed}" if removed else "the service is not installed")


@service.command("status", examples=["service status"])
def service_status() -> None:
    """Say whether the unit is installed and running."""
    from ..daemon import systemd_unit

    installed = systemd_unit.unit_path().exists()
    active, said = (
        systemd_unit.systemctl("is-active", systemd_unit.NAME) if installed else (False, "")
    )
    message = f"installed at {systemd_unit.unit_path()}; systemd says: {said}"
    absent = "not installed; run `tunetree service install`"
    tell(message if installed else absent, installed=installed, active=active)
