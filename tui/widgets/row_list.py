"""A list with a cursor that draws only its visible lines, and so is quick at any length."""

from collections.abc import Hashable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from .. import styled
from ..styled import Span
from ..type_ahead import bind

T = TypeVar("T")

MARGIN = 2  # cells beside each line: the cursor's bar, and a space at the right
_CURSOR, _RESTING = "bold on $primary 22%", "on $foreground 7%"


class RowsMessage(Message):
    def __init__(self, rows: Widget) -> None:
        super().__init__()
        self.rows = rows

    @property
    def control(self) -> Widget:
        return self.rows


class Moved(RowsMessage):
    """The user has moved the cursor."""


class Chosen(RowsMessage):
    """The user has pressed Enter, or clicked twice."""


class Rows(ScrollView, Generic[T], can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = False
    HEADER = 0  # lines at the top that do not scroll
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("up,k", "step(-1)"),
        bind("down,j", "step(1)"),
        bind("pageup,ctrl+b", "page(-1)"),
        bind("pagedown,ctrl+f", "page(1)"),
        bind("ctrl+u", "page(-0.5)"),
        bind("ctrl+d", "page(0.5)"),
        bind("home,g", "jump(0)"),
        bind("end,G", "jump(-1)"),
        bind("enter", "choose"),
    ]

    def __init__(self, *, id: str | None = None, classes: str = "pane") -> None:
        super().__init__(id=id, classes=classes)
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.empty = ""  # what to say when there are no items

    def line(self, item: T, width: int) -> list[Span]:
        raise NotImplementedError

    def header(self, width: int) -> list[Span]:
        return []

    def identity(self, item: T) -> Hashable:
        """Return what an item keeps when it is loaded again."""
        return item

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def room(self) -> int:
        return max(1, self.size.height - self.HEADER)

    @property
    def line_width(self) -> int:
        return self.scrollable_content_region.width - MARGIN

    def position(self, identity: Hashable) -> int | None:
        return next((n for n, it in enumerate(self.items) if self.identity(it) == identity), None)

    def show(self, items: Sequence[T], cursor: int | None = None) -> None:
        """Replace the items. By default the cursor keeps its item, and its line on the screen."""
        was, line = self.current, self.cursor - self.scroll_offset.y
        self.items = items
        if cursor is None:
            found = None if was is None else self.position(self.identity(was))
            cursor = self.cursor if found is None else found
        else:
            line = cursor if cursor < self.room else self.room // 2
        self.cursor = max(0, min(cursor, len(items) - 1))
        self.virtual_size = Size(0, len(items) + self.HEADER)
        self._scroll_top(self.cursor - line)
        self.refresh()

    def move_to(self, cursor: int) -> None:
        cursor = max(0, min(cursor, len(self.items) - 1))
        if cursor != self.cursor:
            for index in (self.cursor, cursor):
                self.refresh_line(index + self.HEADER)
            self.cursor = cursor
            self.post_message(Moved(self))
        self._keep_cursor_in_sight()

    def _keep_cursor_in_sight(self) -> None:
        self._scroll_top(min(self.cursor, max(self.scroll_offset.y, self.cursor - self.room + 1)))

    def _scroll_top(self, top: int) -> None:
        if top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, force=True)

    def action_step(self, lines: int) -> None:
        self.move_to(self.cursor + lines)

    def action_page(self, pages: float) -> None:
        self.action_step(round(pages * self.room))

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, len(self.items)))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(Chosen(self))

    def on_resize(self) -> None:
        if self.size.height:
            self._keep_cursor_in_sight()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        index = self.scroll_offset.y + offset.y - self.HEADER
        if offset.y < self.HEADER:
            self.header_clicked(offset.x - 1)
        elif index < len(self.items):
            self.move_to(index)
            self.line_clicked(offset.x - 1, twice=event.chain == 2)

    def header_clicked(self, x: int) -> None:
        """React to a click in the header."""

    def line_clicked(self, x: int, *, twice: bool) -> None:
        if twice:
            self.action_choose()

    def render_line(self, y: int) -> Strip:
        width, index = self.line_width, self.scroll_offset.y + y - self.HEADER
        spans: list[Span] = []
        edge, ground = (" ", styled.PLAIN), styled.PLAIN
        if not self.items:
            spans = self._empty_line(y, width)
        elif y < self.HEADER:
            spans = self.header(width)
        elif index < len(self.items):
            spans = self.line(self.items[index], width)
            if index == self.cursor:
                active = self.has_focus or not self.can_focus
                edge, ground = (
                    (("▌", styled.BRAND), _CURSOR) if active else (("▏", styled.SOFT), _RESTING)
                )
        return styled.paint(self, [edge, *spans], width + MARGIN, ground)

    def _empty_line(self, y: int, width: int) -> list[Span]:
        lines = styled.plain(self.empty).wrap(max(1, min(width - 2, 60)))
        index = y - (self.size.height - len(lines)) // 2
        text = lines[index].plain.strip() if 0 <= index < len(lines) else ""
        return [(text.center(width), styled.SOFT)]
