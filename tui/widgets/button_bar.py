"""The lines above and below every page."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from .. import styled
from ..styled import Span

_SPELLINGS = {"escape": "esc", "enter": "⏎", "down": "↓", "right": "→", "left": "←"}


@dataclass(frozen=True)
class Button:
    spans: Sequence[Span]
    key: str = ""  # what a click on it presses


def keyed(keys: str, text: str, *, active: bool = False) -> Button:
    """Return a button that names some keys, and presses the first of them."""
    ground = " on $primary 22%" if active else ""
    spans = [
        (f" {_SPELLINGS.get(keys, keys)} ", styled.KEY + ground),
        (text, ("bold underline" if active else styled.SOFT) + ground),
        (" ", ground.strip()),
    ]
    return Button(spans, keys.split()[0])


class Bar(Widget):
    """One line of buttons. Those at the left give way, last first, to those at the right."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._left: Sequence[Button] = ()
        self._right: Sequence[Button] = ()

    def show(self, left: Sequence[Button], right: Sequence[Button] = ()) -> None:
        if (left, right) != (self._left, self._right):
            self._left, self._right = left, right
            self.refresh()

    def _placed(self) -> list[Button]:
        room = self.size.width - sum(styled.length(button.spans) for button in self._right)
        placed = []
        for button in self._left:
            if (cells := styled.length(button.spans)) > room:
                break
            placed.append(button)
            room -= cells
        return [*placed, Button([(" " * room, styled.PLAIN)]), *self._right]

    def render_line(self, y: int) -> Strip:
        spans = [span for button in self._placed() for span in button.spans]
        return styled.paint(self, spans, self.size.width)

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for button in self._placed():
            if (x := x - styled.length(button.spans)) < 0:
                if button.key:
                    self.screen.post_message(Pressed(button.key))
                return


class Pressed(Message):
    """A click that stands for a key."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key
