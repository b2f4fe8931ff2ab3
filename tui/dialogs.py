"""Modal dialogs that ask for a choice or a line of text. Escape closes each with None."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from ..library import EXPECTED, explain
from ..library.wording import fold
from . import styled
from .styled import Span
from .type_ahead import bind
from .widgets.card import Card, prose
from .widgets.row_list import RowChosen, RowList
from .widgets.text_field import TextField


@dataclass(frozen=True, slots=True)
class Option:
    """One line of a list of choices."""

    value: str  # what is returned when it is chosen
    text: str
    note: str = ""  # shown in a muted colour at the right


class Options(RowList[Option]):
    """A list of options, in which a single click chooses one."""

    def format_row(self, item: Option, width: int) -> list[Span]:
        note = styled.fit(f" {item.note}", min(len(item.note) + 1, width * 3 // 4))
        return [
            (styled.fit(item.text, width - styled.cell_width([(note, "")])), styled.PLAIN),
            (note, styled.MUTED),
        ]

    def line_clicked(self, x: int, *, twice: bool) -> None:
        self.choose()


class Dialog(ModalScreen[str | None]):
    """A framed window with a title, an optional explanation (`about`) and the given widgets."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("escape", "dismiss")]

    def __init__(self, title: str, about: str, *parts: Widget) -> None:
        super().__init__()
        self.is_ready = asyncio.Event()  # set once it can take keys
        explanation = [Card([prose(about)])] if about else []
        self._frame = Vertical(*explanation, *parts, classes="dialog")
        self._frame.border_title = styled.plain(title)
        self._frame.border_subtitle = "⏎ accept · esc cancel"

    def compose(self) -> ComposeResult:
        yield self._frame

    def on_mount(self) -> None:
        self.is_ready.set()

    def on_click(self, event: events.Click) -> None:
        """Cancel on a click beside the frame, but not on the second of the two that opened it."""
        is_beside = not self._frame.region.contains_point(event.screen_offset)
        if is_beside and event.chain == 1 and self.is_active:
            self.dismiss()

    def answer(self, value: str) -> None:
        """Close the dialog with a result, unless an earlier key has already closed it."""
        if self.is_active:
            self.dismiss(value)


class Menu(Dialog):
    """A dialog for choosing one of a few names. `notes` maps each name to a note about it.

    The cursor starts on `current`, if that is one of the names, and otherwise on the first.
    """

    def __init__(
        self, title: str, notes: Mapping[str, str], about: str = "", *, current: str = ""
    ) -> None:
        self._first_row = list(notes).index(current) if current in notes else 0
        self._options = Options(classes="")
        self._choices = [Option(name, name, note) for name, note in notes.items()]
        self._options.styles.height = len(notes)
        super().__init__(title, about, self._options)

    def on_mount(self) -> None:
        self._options.show(self._choices, self._first_row)

    @on(RowChosen)
    def _chosen(self) -> None:
        self.answer(self._choices[self._options.cursor].value)


class Prompt(Dialog):
    """A dialog for typing one line, which starts as `value`. An empty line is not accepted.

    If `check` raises an error for the line, the dialog shows it and stays open.
    """

    def __init__(
        self, title: str, value: str, about: str = "", *, check: Callable[[str], object] = str
    ) -> None:
        self._check, self._problem = check, Card(id="problem")
        self._problem.display = False
        field = TextField(styled.plain(value).plain, compact=True)
        super().__init__(title, about, field, self._problem)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not (text := event.value.strip()):
            return
        try:
            self._check(text)
        except EXPECTED as error:
            self._problem.display = True
            self._problem.show([prose(f"✗ {explain(error)}", styled.ERROR)])
        else:
            self.answer(text)


class Picker(Dialog):
    """A dialog for choosing one of many options by typing part of its name.

    A name that matches no option exactly is offered as a new one, if `allow_new`. `noun` says what
    the options are, such as "folder".
    """

    BINDINGS: ClassVar[list[BindingType]] = [bind("up", "step(-1)"), bind("down,tab", "step(1)")]

    def __init__(
        self,
        title: str,
        options: Sequence[Option],
        noun: str,
        *,
        value: str = "",
        about: str = "",
        allow_new: bool = True,
    ) -> None:
        self._allow_new = allow_new
        self._by_folded_name, self._noun = [(fold(option.text), option) for option in options], noun
        self._options = Options(classes="matches")
        self._options.can_focus = False
        self._options.empty_text = (
            f"Type a name for the first {noun}." if allow_new else f"No {noun} has that name."
        )
        hint = f"type to find a {noun}" + (", or to name a new one" if allow_new else "")
        self._input = TextField(styled.plain(value).plain, placeholder=hint, compact=True)
        super().__init__(title, about, self._input, self._options)

    def on_mount(self) -> None:
        self._filter()

    @on(Input.Changed)
    def _filter(self) -> None:
        typed = self._input.value.strip()
        folded = fold(typed).rstrip("/")
        exact = [option for name, option in self._by_folded_name if name == folded]
        partial = [
            option for name, option in self._by_folded_name if folded in name and name != folded
        ]
        options = [*exact, *partial]
        if self._allow_new and typed and not exact:
            options.append(Option(typed, f"+ {typed}", f"new {self._noun}"))
        self._options.show(options, 0)

    def action_step(self, lines: int) -> None:
        self._options.action_step(lines)

    @on(Input.Submitted)
    @on(RowChosen)
    def _chosen(self) -> None:
        if option := self._options.current:
            self.answer(option.value)
