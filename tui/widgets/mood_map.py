"""The library on the plane of valence and arousal, with a lens that picks from it."""

import math
from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.strip import Strip
from textual.widget import Widget

from ...library.browse.browsing import MoodCell
from .. import styled
from ..styled import Span
from ..type_ahead import bind
from .row_list import Moved

STEP = 0.1  # of valence or arousal, for each key
MAX_REACH = 0.5
FEW = 1000  # in a library of up to so many tracks, even a lone one gets a large dot
# By whether they lie at the top, and whether at the right.
_QUADRANTS = {(1, 0): "tense", (1, 1): "happy", (0, 0): "sad", (0, 1): "calm"}


class MoodMap(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "shift(-1, 0)"),
        bind("right,l", "shift(1, 0)"),
        bind("up,k", "shift(0, 1)"),
        bind("down,j", "shift(0, -1)"),
        bind("plus,equals_sign", "widen(1)"),
        bind("minus", "widen(-1)"),
        bind("enter", "app.focus_next"),
    ]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title, self.border_subtitle = "Mood map", "valence → · arousal ↑"
        self.valence, self.arousal, self.reach = 0.0, 0.0, 2 * STEP
        self._counts: dict[tuple[int, int], int] = {}
        self._most, self._total = 1, 0

    @property
    def picked(self) -> str:
        """The query for the tracks under the lens."""
        terms = []
        for name, lens, cells in zip(("valence", "arousal"), self._lens(), self.size, strict=True):
            low, high = (2 * edge / max(1, cells) - 1 for edge in (lens.start, lens.stop))
            terms.append(f"{name}:{low:z.2f}..{high:z.2f}")
        return " ".join(terms)

    def show(self, cells: Iterable[MoodCell]) -> None:
        self._counts = {(cell.column, cell.row): cell.count for cell in cells}
        if self._counts and not self._total:  # the lens starts where there is most to see
            self._aim_at(*max(self._counts, key=self._counts.__getitem__))
        self._most, self._total = max(self._counts.values(), default=1), sum(self._counts.values())
        self.refresh()

    def _aim(self, valence: float, arousal: float) -> None:
        edge = 1 - self.reach
        self.valence, self.arousal = (max(-edge, min(edge, x)) for x in (valence, arousal))
        self.refresh()
        self.post_message(Moved(self))

    def _aim_at(self, column: int, row: int) -> None:
        width, height = (max(1, cells) for cells in self.size)
        self._aim((2 * column + 1) / width - 1, (2 * row + 1) / height - 1)

    def action_shift(self, across: int, up: int) -> None:
        self._aim(self.valence + across * STEP, self.arousal + up * STEP)

    def action_widen(self, steps: int) -> None:
        self.reach = max(STEP / 2, min(MAX_REACH, self.reach + steps * STEP / 2))
        self._aim(self.valence, self.arousal)

    def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            self._aim_at(at.x, self.size.height - 1 - at.y)

    def _lens(self) -> list[range]:
        """Return the columns and the rows, from the bottom, that lie under the lens."""
        ranges = []
        for centre, cells in zip((self.valence, self.arousal), self.size, strict=True):
            span = max(1, round(self.reach * cells))
            first = max(0, min(cells - span, round(((centre + 1) * cells - span) / 2)))
            ranges.append(range(first, first + span))
        return ranges

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        row, (columns, rows) = height - 1 - y, self._lens()
        moods = [_QUADRANTS[2 * row >= height, right] for right in (False, True)]
        labels = f" {moods[0]}".ljust(width // 2) + f"{moods[1]} ".rjust(width - width // 2)
        spans: list[Span] = []
        for column in range(width):
            colour = styled.MOODS[moods[2 * column >= width]]
            inside = row in rows and column in columns
            sign, style = self._dot(self._counts.get((column, row), 0)), colour
            if y in (0, height - 1) and labels[column] != " ":
                sign, style = labels[column], f"bold {colour}"
            if inside and column in (columns[0], columns[-1]):
                sign, style = "[" if column == columns[0] else "]", styled.STRONG
            style += f" on {colour} {30 if inside else 7}%"
            if spans and spans[-1][1] == style:
                sign = spans.pop()[0] + sign
            spans.append((sign, style))
        return styled.paint(self, spans, width)

    def _dot(self, count: int) -> str:
        if self._total <= FEW:
            return " •●"[min(count, 2)]
        return " ·•●"[math.ceil(3 * math.sqrt(count / self._most))]
