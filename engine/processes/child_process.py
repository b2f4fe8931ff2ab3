"""Processes that run functions at low priority, and die with their parent."""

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
from ..options import ONE_THREAD

IDLE_NICENESS = 19
# Holds a whole queue of calls, so that sending never waits for a child that waits to answer.
SEND_BUFFER_BYTES = 1 << 18


class ChildError(TunetreeError):
    """The function raised an exception."""


class ChildDiedError(TunetreeError):
    """The process ended before it answered."""


def start_module(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run one of our modules, which is to call `die_with_parent`."""
    # -P keeps the current folder, which may be anyone's, off the module path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ | ONE_THREAD,
        **options,
    )


def die_with_parent() -> None:
    """Exit as soon as standard input closes, which the kernel sees to when the parent dies."""

    def watch() -> None:
        os.read(0, 1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


class ChildProcess:
    """Runs the calls that it is sent, in order."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        self._connection = Connection(ours.detach())
        with theirs:
            self._process = start_module(
                __package__, str(theirs.fileno()), pass_fds=[theirs.fileno()]
            )

    def send(self, function: Callable[..., object], *arguments: object) -> None:
        with contextlib.suppress(OSError):  # `receive` reports the death
            self._connection.send((function, arguments))

    def has_answer(self) -> bool:
        return self._connection.poll()

    def receive(self) -> Any:
        try:
            succeeded, value = self._connection.recv()
        except (EOFError, OSError) as error:
            raise ChildDiedError("a process that was working for tunetree died") from error
        if not succeeded:
            raise ChildError(value)
        return value

    def activity(self) -> tuple[float, bool]:
        """Return the seconds of CPU that it has used, and whether it wants more."""
        process = psutil.Process(self._process.pid)
        times = process.cpu_times()
        return times.user + times.system, process.status() == psutil.STATUS_RUNNING

    def stop(self) -> None:
        self._connection.close()
        self._process.kill()
        # One that waits on a hung mount cannot die yet; `subprocess` reaps it later.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=0.5)


def serve(connection: Connection) -> None:
    """Run the calls that arrive, and send back their results, until the parent goes."""
    die_with_parent()
    os.nice(IDLE_NICENESS)
    if sys.platform == "linux":
        psutil.Process().ionice(psutil.IOPRIO_CLASS_IDLE)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            connection.send(_outcome(function, arguments))


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> tuple[bool, object]:
    try:
        return True, function(*arguments)
    except Exception as error:
        if os.environ.get("TUNETREE_DEBUG"):
            traceback.print_exc()
        return False, explain(error) or type(error).__name__
