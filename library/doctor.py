"""Checking the installation and the library."""

import importlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..engine.effects import counted
from . import settings
from .errors import EXPECTED, explain
from .handle import Library
from .lastfm import key_path
from .registry import open_library
from .status import status

# Room for the database to grow, and for its log during a relearning.
LEAST_FREE_BYTES = 200 * 2**20
_MODULES = (
    "av",
    "mutagen",
    "numpy",
    "pywt",
    "scipy",
    "librosa",
    "soundfile",
    "textual",
    "watchdog",
)


@dataclass(frozen=True)
class Finding:
    """A problem stops tunetree from working well. Advice is for the user to take or leave."""

    level: Literal["ok", "advice", "problem"]
    text: str


def examine(folder: str | None) -> list[Finding]:
    findings = list(_installation())
    try:
        library = open_library(folder)
    except EXPECTED as error:
        return [*findings, Finding("problem", explain(error))]
    try:
        findings += _library(library)
    except sqlite3.Error as error:
        findings.append(_damaged(library, str(error)))
    except EXPECTED as error:
        findings.append(Finding("problem", explain(error)))
    return findings


def _installation() -> Iterator[Finding]:
    try:
        for module in _MODULES:
            importlib.import_module(module)
        yield Finding("ok", "the decoders and libraries load")
    except (ImportError, OSError) as error:
        yield Finding("problem", f"a library does not load ({error}); install tunetree again")
    try:
        settings.load()
        yield Finding("ok", f"the settings are valid ({settings.settings_path()})")
    except EXPECTED as error:
        yield Finding("problem", explain(error))
    if key_path().exists() and key_path().stat().st_mode & 0o077:
        yield Finding("problem", f"others can read your Last.fm key; run `chmod 600 {key_path()}`")
    if shutil.which("mpv"):
        yield Finding("ok", "mpv is there to play tracks")
    else:
        yield Finding("advice", "the browser plays through mpv; install it from your distribution")


def _damaged(library: Library, cause: str) -> Finding:
    return Finding(
        "problem",
        f"the database is damaged ({cause}); move {library.home.data} away, then run"
        " `tunetree scan`, and `tunetree restore` if you have a backup",
    )


def _library(library: Library) -> Iterator[Finding]:
    if problems := library.db.problems():
        yield _damaged(library, problems[0])
        return
    yield Finding("ok", f"the database is sound ({library.home.database})")
    if shutil.disk_usage(library.home.data).free < LEAST_FREE_BYTES:
        yield Finding("problem", f"the disk of {library.home.data} is nearly full; free some space")
    state = status(library)
    yield from (Finding("problem", warning) for warning in state.warnings)
    if not state.offline:
        yield Finding("ok", f"{state.root} can be read, and holds {counted(state.tracks, 'track')}")
        if not os.access(state.root, os.W_OK):
            yield Finding("advice", 'the music is read-only; set filing = "never" to file anyway')
    if state.pending and not state.working:
        yield Finding("advice", f"{counted(state.pending, 'track')} pending; run `tunetree scan`")
    if state.failed:
        yield Finding("advice", f"{state.failed} failed; `tunetree tracks is:failed` says why")
    if state.missing:
        yield Finding("advice", f"{state.missing} missing; bring them back, or `tunetree purge`")
    if state.daemon_running:
        yield Finding("ok", "the daemon is running")
    else:
        yield Finding("advice", "no daemon is running; start one with `tunetree service install`")
