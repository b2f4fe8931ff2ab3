"""A job that runs now and then in a short-lived process, and rests between its runs."""

import time
from collections.abc import Callable

from ...storage.errors import TunetreeError
from .child_process import ChildProcess

# A job rests this many times as long as it took, so it uses at most a sixth of a core.
REST_FACTOR = 5


class BackgroundJob:
    """It rests for at least `rest` seconds after a run, or for `retry` seconds after a failure."""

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
        """Whether it is neither running nor resting."""
        return not self.running and time.monotonic() >= self._rest_until

    def start(self, function: Callable[..., object], *arguments: object) -> None:
        self._child, self._started_at = ChildProcess(), time.monotonic()
        self._child.send(function, *arguments)

    def rest(self, seconds: float) -> None:
        self._rest_until = time.monotonic() + seconds

    def has_just_ended(self) -> bool:
        """Collect the result of a run, and say whether there was one."""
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
        if self._child:
            self._child.stop()
            self._child = None
