"""A widget that shows a few paragraphs of styled text, each with an optional label."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from .. import styled
from ..styled import Span


@dataclass(frozen=True)
class Entry:
    """One paragraph of a card."""

    spans: Sequence[Span] = ()
    label: Span = ("", styled.PLAIN)  # shown at the left, with the text indented beside it
    lines: int = 1  # text that needs more lines than this is cut short


BLANK = Entry()


def prose(text: str, style: str = styled.MUTED, lines: int = 99) -> Entry:
    """Return an entry in one style that wraps over up to `lines` lines."""
    return Entry([(text, style)], lines=lines)


def heading(text: str) -> Entry:
    return Entry([(text, f"bold {styled.PRIMARY}")])


def labelled(label: str, width: int, *spans: Span, lines: int = 1) -> Entry:
    """Return an entry whose text follows a label that is padded to `width` cells."""
    return Entry(spans, (styled.fit(label, width - 1) + " ", styled.FAINT), lines)


class Card(Widget):
    """A widget that draws a list of entries, wrapped to its width."""

    def __init__(self, entries: Iterable[Entry] = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._entries = list(entries)

    def show(self, entries: Iterable[Entry]) -> None:
        if (entries := list(entries)) != self._entries:
            self._entries = entries
            self.refresh(layout=self.styles.is_auto_height)

    def entry_at(self, y: int) -> int:
        """Return the index of the entry on line `y`, or one past the last for a blank line."""
        heights = (len(self._lines(self.size.width, [entry])) for entry in self._entries)
        return bisect_right(list(accumulate(heights)), y)

    def _lines(self, width: int, entries: Sequence[Entry]) -> list[Content]:
        lines = []
        for entry in entries:
            indent = styled.cell_width([entry.label])
            room, text = max(2, width - indent), styled.content(*entry.spans)
            parts = text.wrap(room) if entry.lines > 1 and text.cell_length > room else [text]
            if len(parts) > entry.lines:
                parts[entry.lines - 1 :] = [Content(" ").join(parts[entry.lines - 1 :])]
            for number, part in enumerate(parts):
                label = Content(" " * indent) if number else styled.content(entry.label)
                lines.append(label + part.truncate(room, ellipsis=True))
        return lines

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width, self._entries))

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.size.width, self._entries))
