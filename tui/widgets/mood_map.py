"""The widget that plots the tracks by valence (left to right) and arousal (bottom to top)."""

import math
from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.strip import Strip
from textual.widget import Widget

from ...library.browse.browsing import MoodCell
from ...library.wording import quadrant_mood
from .. import styled
from ..styled import Span
from ..type_ahead import bind
from .row_list import CursorMoved

STEP = 0.1  # one key press moves the lens this far, on axes that run from -1 to 1
MAX_RADIUS = 0.5  # the largest lens covers one quadrant
SMALL_LIBRARY = 1000  # with up to this many tracks, even a single one gets a large dot


class MoodMap(Widget, can_focus=True):
    """A density plot of moods with a lens, which is a rectangle that selects tracks.

    The lens is centred on (`valence`, `arousal`) and extends `radius` in each direction. The widget
    posts `CursorMoved` whenever the lens changes.
    """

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
        self.border_title, self.border_subtitle = "Mood map", "→ brighter · ↑ livelier"
        self.valence, self.arousal, self.radius = 0.0, 0.0, 2 * STEP
        self._counts: dict[tuple[int, int], int] = {}
        self._max_count, self._total = 1, 0

    @property
    def lens_query(self) -> str:
        """The query for the tracks under the lens."""
        terms = []
        for name, lens, cells in zip(("valence", "arousal"), self._lens(), self.size, strict=True):
            low, high = (2 * edge / max(1, cells) - 1 for edge in (lens.start, lens.stop))
            terms.append(f"{name}:{low:z.2f}..{high:z.2f}")
        return " ".join(terms)

    def show(self, cells: Iterable[MoodCell]) -> None:
        self._counts = {(cell.column, cell.row): cell.count for cell in cells}
        if self._counts and not self._total:  # the lens starts on the fullest cell
            self._move_lens_to_cell(*max(self._counts, key=self._counts.__getitem__))
        self._max_count = max(self._counts.values(), default=1)
        self._total = sum(self._counts.values())
        self.refresh()

    def _move_lens(self, valence: float, arousal: float) -> None:
        edge = 1 - self.radius
        self.valence, self.arousal = (max(-edge, min(edge, x)) for x in (valence, arousal))
        self.refresh()
        self.post_message(CursorMoved(self))

    def _move_lens_to_cell(self, column: int, row: int) -> None:
        width, height = (max(1, cells) for cells in self.size)
        self._move_lens((2 * column + 1) / width - 1, (2 * row + 1) / height - 1)

    def action_shift(self, across: int, up: int) -> None:
        self._move_lens(self.valence + across * STEP, self.arousal + up * STEP)

    def action_widen(self, steps: int) -> None:
        self.radius = max(STEP / 2, min(MAX_RADIUS, self.radius + steps * STEP / 2))
        self._move_lens(self.valence, self.arousal)

    def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            self._move_lens_to_cell(at.x, self.size.height - 1 - at.y)

    def _lens(self) -> list[range]:
        """Return the range of columns and the range of rows (from the bottom) under the lens."""
        ranges = []
        for centre, cells in zip((self.valence, self.arousal), self.size, strict=True):
            span = max(1, round(self.radius * cells))
            first = max(0, min(cells - span, round(((centre + 1) * cells - span) / 2)))
            ranges.append(range(first, first + span))
        return ranges

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        row, (columns, rows) = height - 1 - y, self._lens()
        moods = [
            quadrant_mood(pleasant=right, excited=2 * row >= height) for right in (False, True)
        ]
        labels = f" {moods[0]}".ljust(width // 2) + f"{moods[1]} ".rjust(width - width // 2)
        spans: list[Span] = []
        for column in range(width):
            colour = styled.MOOD_COLOURS[moods[2 * column >= width]]
            inside = row in rows and column in columns
            sign, style = self._dot(self._counts.get((column, row), 0)), colour
            if y in (0, height - 1) and labels[column] != " ":
                sign, style = labels[column], f"bold {colour}"
            elif inside and column in (columns[0], columns[-1]):
                sign, style = "[" if column == columns[0] else "]", styled.STRONG
            style += f" on {colour} {30 if inside else 7}%"
            if spans and spans[-1][1] == style:
                sign = spans.pop()[0] + sign
            spans.append((sign, style))
        return styled.paint(self, spans, width)

    def _dot(self, count: int) -> str:
        """Return the character for a cell that holds `count` tracks. More get a larger dot."""
        if self._total <= SMALL_LIBRARY:
            return " •●"[min(count, 2)]
        return " ·•●"[math.ceil(3 * math.sqrt(count / self._max_count))]
