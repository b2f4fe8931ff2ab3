"""The screen of the first run, which says what tunetree does and asks for the music folder."""

import asyncio

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Input

from ..library import EXPECTED, Library, explain, open_library, registry
from . import styled
from .widgets.card import BLANK, Card, Entry, heading, prose
from .widgets.text_field import TextField

_INTRODUCTION = (
    "It listens to your music, and learns your taste from the folders that you keep.",
    "It arranges the rest the same way. Move a file, and similar tracks follow.",
    "It only reads. A file moves when you ask, and nothing leaves this machine.",
)


class Welcome(Screen[Library]):
    """A screen that asks for a folder until one can be opened, and returns its library."""

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.border_title, frame.border_subtitle = "Welcome", "⏎ start · ctrl+q quit"
            yield Card(
                [
                    heading("♫ tunetree"),
                    BLANK,
                    *(
                        Entry([(line, styled.PLAIN)], ("● ", styled.PRIMARY), 3)
                        for line in _INTRODUCTION
                    ),
                    BLANK,
                    prose("Which folder holds your music?", styled.STRONG),
                ]
            )
            yield TextField(styled.abbreviate_home(registry.default_folder()), compact=True)
            yield Card([BLANK, prose("No music at hand? Run `tunetree demo`.")], id="remark")

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if not (folder := event.value.strip()):
            return
        try:
            library = await asyncio.to_thread(open_library, folder, remember=True)
        except EXPECTED as error:
            self.query_one("#remark", Card).show(
                [BLANK, prose(f"✗ {explain(error)}", styled.ERROR)]
            )
        else:
            self.dismiss(library)
