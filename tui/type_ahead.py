"""Keeping keys and their effects in order when the user types ahead of the screen."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from textual.binding import Binding
from textual.widget import Widget

# A key waits at most this long for the effect of earlier ones, so that the browser never hangs.
MAX_WAIT_S = 2.0


def bind(keys: str, action: str) -> Binding:
    """Return a binding of comma-separated `keys` whose action runs before the next key is read.

    A quick burst such as `/jazz` therefore opens the search before its letters are handled. A text
    field that has the focus still receives the characters that are typed into it.
    """
    return Binding(keys, action, show=False, priority=True)


async def wait_for(event: asyncio.Event) -> None:
    """Wait until an event is set, but no longer than `MAX_WAIT_S`."""
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), MAX_WAIT_S)


async def messages_handled(widget: Widget) -> None:
    """Wait until the messages that a widget has got so far have bubbled up through its screen.

    An action that awaits this holds back the next key. No handler of a widget may await it.
    """
    for node in widget.ancestors_with_self:
        handled = asyncio.Event()
        if isinstance(node, Widget) and node.call_later(handled.set):
            await wait_for(handled)


class AskingJob:
    """A job that asks in dialogs before it acts. Until it acts or ends, keys are for its dialogs.

    The letters of a quick `mJazz` are therefore never taken for commands, although the groups must
    be read before the dialog can open. `on_acting` is called unless the job is cancelled or fails.
    """

    def __init__(
        self, job: Callable[[], Awaitable[object]], on_acting: Callable[[], object] | None
    ) -> None:
        self._job, self._on_acting = job, on_acting
        self._task: asyncio.Task[object] | None = None
        self.holds_keys, self._advanced = True, asyncio.Event()

    async def run(self) -> None:
        self._task = asyncio.current_task()
        try:
            await self._job()
        finally:
            self._release_keys()

    def note_dialog(self) -> None:
        """Let a waiting key through to the dialog that has just opened."""
        self._advanced.set()

    def note_acting(self) -> None:
        """End the asking, if the caller is this job."""
        if asyncio.current_task() is self._task:
            self._task = None
            self._release_keys()
            if self._on_acting:
                self._on_acting()

    async def hold_key(self) -> None:
        """Wait until the job opens a dialog, acts or ends. A slow job holds back only one key."""
        self._advanced.clear()
        await wait_for(self._advanced)
        self.holds_keys &= self._advanced.is_set()

    def _release_keys(self) -> None:
        self.holds_keys = False
        self._advanced.set()


def key_name(key: str) -> str:
    """Return Textual's name for a key, such as `question_mark` for `?`."""
    (binding,) = Binding.make_bindings([bind(key.replace(",", "comma"), "")])
    return binding.key
