"""The watcher that a browser starts. It dies with the browser, and gives way to a real daemon."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from ..engine.children import die_with_parent
from ..engine.home import Home
from ..library import Library
from .watcher import Watcher

WAIT_S = 0.5


class DaemonStarted(BaseException):
    """Ends the watch."""


def run(home: Home) -> None:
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
