"""The watcher that a browser starts. It dies with the browser, and gives way to a real daemon."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..engine.processes import die_with_parent, start_module
from ..engine.state_dirs import StateDirs
from ..library import Library

WAIT_S = 0.5


class DaemonStarted(BaseException):
    """Ends the watch."""


def start(library: Library) -> subprocess.Popen[bytes]:
    """Start a watcher that works whenever no daemon does, and that dies with this process."""
    state_dirs = library.state_dirs
    return start_module(
        __name__, str(state_dirs.data), str(state_dirs.cache), stderr=subprocess.DEVNULL
    )


def run(state_dirs: StateDirs) -> None:
    from .watcher import Watcher  # the browser, which calls `start`, has no need of the engine

    def give_way() -> None:
        if state_dirs.daemon_lock.held():
            raise DaemonStarted

    library = Library(state_dirs)
    while True:
        with suppress(DaemonStarted):
            give_way()
            with state_dirs.engine_lock.attempt() as had:
                if had:
                    Watcher(library, give_way).run()
        time.sleep(WAIT_S)


if __name__ == "__main__":
    die_with_parent()
    run(StateDirs(Path(sys.argv[1]), Path(sys.argv[2])))
