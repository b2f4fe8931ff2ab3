"""The text field in which a query is typed."""

import textwrap
from collections.abc import Sequence
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual.binding import BindingType
from textual.keys import KEY_NAME_REPLACEMENTS

from ...library.browse.query_language import Fault
from .. import styled
from ..type_ahead import bind
from .text_field import TextField

_EXAMPLES = 'words, sounds:"calm piano", added:<30d, a OR b, artist:, bpm:120..128, is:unfiled'


class _FaultHighlighter(Highlighter):
    """Underlines the terms that are not understood."""

    faults: Sequence[Fault] = ()

    def highlight(self, text: Text) -> None:
        for token in (fault.token for fault in self.faults):
            if text.plain.startswith(token.source, token.start):  # it may have been edited since
                text.stylize("bold underline", token.start, token.start + len(token.source))


class SearchBox(TextField):
    """The text field for a query, which is hidden until the user starts a search."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("enter,down", "to_results")]

    def __init__(self) -> None:
        self._underliner = _FaultHighlighter()
        super().__init__(highlighter=self._underliner, classes="pane", select_on_focus=False)
        self.border_title, self.display = "Search", False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual gives no character for the keys that it renames, such as "slash" and "minus", so
        # the global keys for searching and for the volume would take them.
        return key in KEY_NAME_REPLACEMENTS.values() or super().check_consume_key(key, character)

    def on_resize(self) -> None:
        # Textual wraps a placeholder that is too long, and sends the line break to the terminal.
        room = max(1, self.content_size.width)
        self.placeholder = textwrap.shorten(_EXAMPLES, room, placeholder="").rstrip(",")

    def action_to_results(self) -> None:
        self.screen.focus_next("TrackTable")

    @property
    def query_text(self) -> str:
        """The query that is typed in, or an empty string while the box is hidden."""
        return self.value.rstrip() if self.display else ""

    def mark(self, faults: Sequence[Fault]) -> None:
        """Mark the terms that are not understood, and name the first of them in the border."""
        if faults or self._underliner.faults:
            self._underliner.faults = faults
            remark = f" ✗ {faults[0].token.source} is not understood" if faults else ""
            self.border_title = styled.plain(f"Search{remark}")
            self.set_class(bool(faults), "-doubtful")
            self.refresh()
