"""The help screen, which lists the keys, the signs beside tracks and the search fields."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen

from . import styled
from .key_bindings import SECTIONS
from .type_ahead import bind
from .widgets.card import BLANK, Card, Entry, heading

_NAVIGATION_KEYS = {
    "1 2 3…": "Switch view, on one track",
    "↑↓ j k": "Move; g and G to the ends",
    "←→ h l": "Fold, unfold, change pane",
    "o O": "Next sort column; reverse",
    "v": "Mark several tracks",
    "esc": "Clear the search, or go back",
    "ctrl+p": "Command palette",
    "q": "Quit",
}
_SIGNS = {
    "●": "Filed in a folder of yours",
    "○": "Unfiled, and only suggested",
    "◐": "Filed on a guess",
    "… ✗ ?": "Pending, failed, missing",
}
_QUERIES = {
    "text": 'miles "so what" artist: album: title: path: genre: style:',
    "sound": "mood:calm key:8A bpm:120..128 valence:>0 arousal:<0",
    "more": "year:1990..1999 minutes:<4 plays:0",
    "is:": "unfiled filed unconfirmed unplayed pending failed missing",
    "not": "-live -mood:sad",
}


def _section(title: str, lines: Mapping[str, str]) -> Iterator[Entry]:
    yield heading(title)
    for key, text in lines.items():
        yield Entry([(text, styled.PLAIN)], (styled.fit(key, 7), styled.KEY), lines=3)
    yield BLANK


def _column(*titles: str) -> Card:
    """Return one column of the help, holding the sections with these titles."""
    sections = {"Move around": _NAVIGATION_KEYS, "Signs": _SIGNS, "Search for": _QUERIES} | {
        title: {command.key: command.title for command in commands if command.key}
        for title, commands in SECTIONS.items()
    }
    return Card(entry for title in titles for entry in _section(title, sections[title]))


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("escape,question_mark", "dismiss"),
        bind("j", "scroll(1)"),
        bind("k", "scroll(-1)"),
    ]

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as frame, Horizontal():
            frame.border_title, frame.border_subtitle = "Help", "↓ more · esc back · q quit"
            yield _column("Move around", "Go to", "Search for", "Signs")
            yield _column("Listen", "Teach and file", "Take away", "Look")

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
