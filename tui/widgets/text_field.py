"""The field for one line of text, which the search and every dialog use."""

from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ...library.wording import printable
from ..type_ahead import messages_handled


class TextField(Input):
    """An input whose editing keys act in turn with the letters of a quick burst."""

    # Textual would run these only after all the letters that have arrived meanwhile.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)
    ]

    def on_paste(self, event: events.Paste) -> None:
        """Make one line of the pasted text, of which Textual would keep only the first."""
        event.text = printable(" ".join(event.text.strip("\r\n").replace("\t", " ").splitlines()))

    async def action_submit(self) -> None:
        """Submit the text, and let that take effect before a later key is read."""
        await super().action_submit()
        await messages_handled(self)
