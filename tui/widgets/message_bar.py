"""The lines below the page that show a passing message or a lasting hint."""

import re

from textual.timer import Timer

from .. import styled
from .card import Card, Entry, prose

# A message stays for long enough to be read twice.
MESSAGE_S, FAILURE_S = 12.0, 20.0


class MessageBar(Card):
    """What has just happened. It takes lines of its own, and so covers nothing."""

    _timer: Timer | None = None

    def say(self, text: str, *, failure: bool = False) -> None:
        label = ("✗ ", styled.BAD) if failure else ("◆ ", styled.BRAND)
        self.show([Entry([(text, styled.BAD if failure else styled.PLAIN)], label, lines=3)])
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(FAILURE_S if failure else MESSAGE_S, self.clear)

    def clear(self) -> None:
        self.show([])


class Hint(Card):
    """A line that ends in a shell command. It wraps so that the command can still be pasted."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._words = re.findall(r"(?:'[^']*'|\S)+", text)

    def on_resize(self) -> None:
        lines = self._words[:1]
        for word in self._words[1:]:
            if len(f"{lines[-1]} {word} \\") <= self.size.width:
                lines[-1] += f" {word}"
            else:
                lines[-1:] = f"{lines[-1]} \\", word
        self.show(prose(line, styled.WARY) for line in lines)
