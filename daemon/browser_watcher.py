"""The child process that watches the library for the browser while no daemon is running."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..engine.processes import die_with_parent, start_module
from ..engine.state_dirs import StateDirs
from ..library import Library

# The pause between attempts to take the engine's lock, which is how long a takeover may take.
LOCK_RETRY_S = 0.5


class DaemonStarted(BaseException):
    """Raised to interrupt the watcher, so that a daemon can take the engine's lock."""


def start(library: Library) -> subprocess.Popen[bytes]:
    """Start this module as a child process, which exits when the calling process does."""
    state_dirs = library.state_dirs
    return start_module(
        __name__, str(state_dirs.data), str(state_dirs.cache), stderr=subprocess.DEVNULL
    )


def run(state_dirs: StateDirs) -> None:
    """Watch the library whenever no daemon is running. This never returns."""
    from .watcher import Watcher  # imported here so that the browser does not load the engine

    def stop_if_daemon_runs() -> None:
        if state_dirs.daemon_lock.held():
            raise DaemonStarted

    library = Library(state_dirs)
    while True:
        with suppress(DaemonStarted):
            stop_if_daemon_runs()
            with state_dirs.engine_lock.attempt() as locked:
                if locked:
                    Watcher(library, stop_if_daemon_runs).run()
        time.sleep(LOCK_RETRY_S)


if __name__ == "__main__":
    die_with_parent()
    run(StateDirs(Path(sys.argv[1]), Path(sys.argv[2])))
