"""Running calls off the interface's thread, and catching what they raise."""

import asyncio
import functools
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.message import Message
from textual.widget import Widget

from ..library import EXPECTED, explain

P = ParamSpec("P")
R = TypeVar("R")
W = TypeVar("W", bound=Widget)


class WorkerThread:
    """One thread that runs calls in order, and skips any that nobody awaits any more.

    Unlike an executor's, its thread never holds up quitting.
    """

    def __init__(self, name: str) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        threading.Thread(target=self._serve, name=name, daemon=True).start()

    def __call__(self, call: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> Awaitable[R]:
        future: Future[R] = Future()
        self._calls.put((future, functools.partial(call, *args, **kwargs)))
        return asyncio.wrap_future(future)

    def close(self) -> None:
        self._calls.put(None)

    def _serve(self) -> None:
        for future, call in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except Exception as error:
                    future.set_exception(error)


class Said(Message):
    """A line for the user."""

    def __init__(self, text: str, *, failure: bool = False) -> None:
        super().__init__()
        self.text, self.failure = text, failure


def start(widget: Widget, job: Callable[[], Awaitable[object]], *, replacing: str = "") -> None:
    """Run a job beside the interface. It cancels the widget's last job of the name `replacing`."""

    async def guarded() -> None:
        try:
            await job()
        except EXPECTED as error:
            widget.post_message(Said(explain(error), failure=True))

    # Given as a function, a job that is cancelled before it starts leaves no coroutine behind.
    work: Any = guarded
    widget.run_worker(work, group=replacing or "errands", exclusive=bool(replacing))


def latest(
    method: Callable[Concatenate[W, P], Awaitable[None]],
) -> Callable[Concatenate[W, P], None]:
    """Make a widget's method run beside the interface, where each call cancels the one before."""

    def begin(widget: W, /, *args: P.args, **kwargs: P.kwargs) -> None:
        start(widget, lambda: method(widget, *args, **kwargs), replacing=method.__name__)

    return begin
