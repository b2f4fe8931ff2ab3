"""The watcher that a browser starts. It dies with the browser, and gives way to a real daemon."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..engine.children import die_with_parent, start_module
from ..engine.home import Home
from ..library import Library

WAIT_S = 0.5


class DaemonStarted(BaseException):
    """Ends the watch."""


def start(library: Library) -> subprocess.Popen[bytes]:
    """Start a watcher that works whenever no daemon does, and that dies with this process."""
    home = library.home
    return start_module(__name__, str(home.data), str(home.cache), stderr=subprocess.DEVNULL)


def run(home: Home) -> None:
    from .watcher import Watcher  # the browser, which calls `start`, has no need of the engine

    def give_way() -> None:
        if home.daemon_lock.held():
            raise DaemonStarted

    library = Library(home)
    while True:
        with suppress(DaemonStarted):
            give_way()
            with home.engine_lock.attempt() as had:
                if had:
                    Watcher(library, give_way).run()
        time.sleep(WAIT_S)


if __name__ == "__main__":
    die_with_parent()
    run(Home(Path(sys.argv[1]), Path(sys.argv[2])))
