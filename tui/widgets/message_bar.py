"""The lines below the page that show a passing message or a lasting hint."""

import re
from collections.abc import Sequence

from textual.content import Content
from textual.timer import Timer

from .. import styled
from .card import Card, Entry, prose

# A message or a failure stays for this many seconds, which is long enough to be read twice.
MESSAGE_S, FAILURE_S = 12.0, 20.0


class MessageBar(Card):
    """A card that shows the latest message for a while. The page shrinks to make room for it."""

    _timer: Timer | None = None

    def say(self, text: str, *, failure: bool = False) -> None:
        """Show a message. An empty one only removes the one before."""
        if not text:
            self.clear()
            return
        label = ("✗ ", styled.ERROR) if failure else ("◆ ", styled.PRIMARY)
        self.show([Entry([(text, styled.ERROR if failure else styled.PLAIN)], label, lines=3)])
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(FAILURE_S if failure else MESSAGE_S, self.clear)

    def clear(self) -> None:
        self.show([])


class CommandHint(Card):
    """A line of advice that ends in a command for the terminal.

    It wraps with backslashes and never inside single quotes, so the command can still be pasted.
    """

    def __init__(self, text: str) -> None:
        super().__init__()
        self._words = re.findall(r"(?:'[^']*'|\S)+", text)

    def _lines(self, width: int, entries: Sequence[Entry]) -> list[Content]:
        lines = self._words[:1]
        for word in self._words[1:]:
            if len(f"{lines[-1]} {word} \\") <= width:
                lines[-1] += f" {word}"
            else:
                lines[-1:] = f"{lines[-1]} \\", word
        return super()._lines(width, [prose(line, styled.WARNING) for line in lines])
