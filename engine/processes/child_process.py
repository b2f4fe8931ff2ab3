"""Child processes that run functions at low priority, and exit when their parent does."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import psutil

from ...storage.errors import TunetreeError, explain
from ..options import SINGLE_THREAD_ENV

# The lowest CPU priority, so that the children do not slow down the user's other programs.
IDLE_NICENESS = 19
# The socket's buffer holds a whole queue of calls. Otherwise the parent could block in sending a
# call while the child blocks in sending a result.
SEND_BUFFER_BYTES = 1 << 18


class ChildError(TunetreeError):
    """The function that a child process ran raised an exception, whose message this carries."""


class ChildDiedError(TunetreeError):
    """A child process ended before it sent its result."""


def start_module(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Start a Python module in a new process. `options` are passed to `subprocess.Popen`.

    The module should call `die_with_parent`, for which its standard input is a pipe from here.
    """
    # -P keeps the current folder, which may be anyone's, off the module path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ | SINGLE_THREAD_ENV,
        **options,
    )


def die_with_parent() -> None:
    """Make this process exit as soon as its parent does, and ignore Ctrl-C.

    A thread waits on standard input, a pipe that the kernel closes when the parent ends.
    """

    def watch() -> None:
        os.read(0, 1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=watch, daemon=True).start()


class ChildProcess:
    """A child process that runs the function calls that it is sent, one after another."""

    def __init__(self) -> None:
        parent_end, child_end = socket.socketpair()
        parent_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        self._connection = Connection(parent_end.detach())
        with child_end:
            self._process = start_module(
                __package__, str(child_end.fileno()), pass_fds=[child_end.fileno()]
            )

    def send(self, function: Callable[..., object], *arguments: object) -> None:
        """Queue a call. The function, its arguments and its result must be picklable."""
        with contextlib.suppress(OSError):  # if the child has died, `receive` reports it
            self._connection.send((function, arguments))

    def has_answer(self) -> bool:
        """Return whether `receive` would finish without waiting."""
        return self._connection.poll()

    def receive(self) -> Any:
        """Wait for the result of the oldest outstanding call, and return it.

        Raise `ChildError` if the function raised, or `ChildDiedError` if the process has ended.
        """
        try:
            succeeded, value = self._connection.recv()
        except (EOFError, OSError) as error:
            raise ChildDiedError("a process that was working for tunetree died") from error
        if not succeeded:
            raise ChildError(value)
        return value

    def activity(self) -> tuple[float, bool]:
        """Return the seconds of CPU that the process has used, and whether it is runnable now."""
        process = psutil.Process(self._process.pid)
        times = process.cpu_times()
        return times.user + times.system, process.status() == psutil.STATUS_RUNNING

    def stop(self) -> None:
        """Kill the process. Outstanding calls are lost."""
        self._connection.close()
        self._process.kill()
        # A process that is blocked on a hung mount cannot exit yet. `subprocess` reaps it later.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=0.5)


def serve(connection: Connection) -> None:
    """In the child, run each call that arrives and send back its outcome, until the parent ends."""
    die_with_parent()
    os.nice(IDLE_NICENESS)
    if sys.platform == "linux":
        with contextlib.suppress(OSError, psutil.Error):  # A sandbox may not allow it.
            psutil.Process().ionice(psutil.IOPRIO_CLASS_IDLE)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            connection.send(_outcome(function, arguments))


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> tuple[bool, object]:
    """Call a function, and return (True, its result) or (False, the message of its exception)."""
    try:
        return True, function(*arguments)
    except Exception as error:
        if os.environ.get("TUNETREE_DEBUG"):
            traceback.print_exc()
        return False, explain(error) or type(error).__name__
