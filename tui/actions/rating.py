"""The action that gives tracks stars."""

from typing import ClassVar

from textual.binding import BindingType

from ...library.listening import stars
from .. import styled
from ..dialogs import Dialog, Menu
from ..session import Selection, Session
from ..type_ahead import bind

_COUNTS = range(stars.MAX_STARS, -1, -1)
_EFFECTS = {5: "comes most often on the radio", 1: "never comes on the radio", 0: "not rated"}
_NO_TRACK = "Stars are for tracks. Put the cursor on one, or play one."


class StarsMenu(Menu):
    """A menu of the ratings, whose result starts with a digit. Typing that digit chooses it."""

    BINDINGS: ClassVar[list[BindingType]] = [bind(str(n), f"choose('{n}')") for n in _COUNTS]

    def __init__(self, name: str) -> None:
        notes = {f"{n}  {styled.stars(n)}": _EFFECTS.get(n, "") for n in _COUNTS}
        super().__init__(f"Stars for {name}", notes, "Press a number. The files are not changed.")

    def action_choose(self, digit: str) -> None:
        self.answer(digit)


class StarsRefusal(Dialog):
    """A note in place of the menu. It takes the digit, which would otherwise switch the view."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("0,1,2,3,4,5,enter", "dismiss")]

    def __init__(self) -> None:
        super().__init__("Stars", _NO_TRACK)


async def rate(session: Session, selection: Selection | None) -> None:
    """Ask for stars for the selected tracks, or for the playing one if no track is selected."""
    if (selection is None or selection.is_collection) and (track := session.player.track):
        selection = Selection(track.label, [track.id])
    if selection is None or selection.is_collection:
        await session.ask(StarsRefusal())
        session.say(_NO_TRACK)  # A digit that was typed ahead closes the note before it is read.
    elif answer := await session.ask(StarsMenu(selection.name)):
        count = int(answer[0])
        await session.write(stars.rate, session.library, dict.fromkeys(selection.ids, count))
        session.say(f"{selection.name}: {styled.stars(count) or 'not rated'}")
