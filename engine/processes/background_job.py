"""Running a recurring task in a short-lived child process, with pauses between its runs."""

import time
from collections.abc import Callable

from ...storage.errors import TunetreeError
from .child_process import ChildProcess

# The pause after a run is at least this many times as long as the run took, so that the job uses at
# most a sixth of a core.
REST_FACTOR = 5


class BackgroundJob:
    """A recurring task whose runs each take place in a new child process.

    After a run it pauses for at least `rest` seconds, or `retry` seconds if the run failed. The
    pause only makes `ready` false; `start` does not enforce it.
    """

    def __init__(self, *, rest: float, retry: float) -> None:
        self._rest, self._retry = rest, retry
        self._child: ChildProcess | None = None
        self._started_at = self._rest_until = 0.0
        self.failure: str | None = None  # why the last run failed
        self.seconds = 0.0  # how long the last run took

    @property
    def running(self) -> bool:
        return self._child is not None

    @property
    def ready(self) -> bool:
        """Whether no run is in progress and the pause after the last one is over."""
        return not self.running and time.monotonic() >= self._rest_until

    def start(self, function: Callable[..., object], *arguments: object) -> None:
        """Call `function` with these arguments in a new child process, without waiting for it."""
        self._child, self._started_at = ChildProcess(), time.monotonic()
        self._child.send(function, *arguments)

    def rest(self, seconds: float) -> None:
        """Keep `ready` false for this long from now."""
        self._rest_until = time.monotonic() + seconds

    def has_just_ended(self) -> bool:
        """Return True, once, when a run has ended. `failure` and `seconds` then describe it."""
        if self._child is None or not self._child.has_answer():
            return False
        self.seconds, self.failure = time.monotonic() - self._started_at, None
        try:
            self._child.receive()
        except TunetreeError as error:
            self.failure = str(error)
        self.stop()
        self.rest(max(self._retry if self.failure else self._rest, REST_FACTOR * self.seconds))
        return True

    def stop(self) -> None:
        """Kill the child process, if there is one."""
        if self._child:
            self._child.stop()
            self._child = None
