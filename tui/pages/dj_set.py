"""The page on which a DJ set is edited, with its curves of tempo, key and energy."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType

from ...library import EXPECTED, Track, explain
from ...library.exchange import dj_sets
from ...library.exchange.dj_sets import DjSet, SetMaker, Shape, Transition
from ...library.wording import counted, format_duration
from .. import styled
from ..dialogs import Menu
from ..session import Session
from ..type_ahead import bind
from ..widgets.row_list import CursorMoved
from ..widgets.set_curves import CurveClicked, SetCurves
from ..widgets.track_columns import ARTIST, TIME, TITLE, Column, key_column
from .track_list import TrackListPage

# Each shape has a name on screen, and a note in the menu.
_SHAPES: dict[Shape | None, tuple[str, str]] = {
    None: ("Any", "whatever mixes best"),
    "rise": ("Rise", "▁▂▃▅▆▇  energy and tempo build to the end"),
    "peak": ("Peak", "▁▃▅▇▅▂  they build, and then ease off    "),
    "wind-down": ("Wind down", "▇▆▅▃▂▁  they start high, and fall        "),
}


@dataclass
class SetDraft:
    """A set with the history of its edits, which outlives the page that shows it."""

    name: str
    maker: SetMaker
    current: DjSet
    # Each earlier state is stored with the row on which it was edited.
    earlier: list[tuple[DjSet, int]] = field(default_factory=list)


class DjSetPage(TrackListPage):
    """A DJ set whose tracks can be moved, pinned, removed, replaced and added to."""

    HINTS = (
        ("{ }", "move"),
        ("r", "replace"),
        ("X", "remove"),
        ("b", "pin"),
        ("c", "shape"),
        ("w", "save"),
        ("a", "add"),
        ("u", "undo"),
        ("enter", "play"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right_curly_bracket,shift+down", "move(True)"),
        bind("left_curly_bracket,shift+up", "move(False)"),
        bind("r", "replace"),
        bind("X,delete,backspace", "remove"),
        bind("b", "pin"),
        bind("c", "shape"),
        bind("a", "add"),
        bind("u", "undo"),
        bind("E", "screen.apply('save', True)"),  # exporting here means the set, not the view
    ]

    def __init__(self, session: Session, draft: SetDraft) -> None:
        self._draft = draft
        self._transitions: dict[int, Transition | None] = {}
        columns = (
            replace(TITLE, width=14),
            ARTIST,
            Column("BPM", lambda track: f"{track.bpm or 0:.0f}", 3, right=True),
            key_column(session.settings.key_notation),
            Column("Energy", lambda track: f"{dj_sets.energy(track) or 0:.1f}", 6, right=True),
            Column(" Mixing in", self._transition_text, 17, style=self._transition_style),
            Column("", self._pin_text, 6, style=lambda _: styled.KEY),
            TIME,
        )
        super().__init__(session, f"DJ set: {draft.name}", columns)
        self.curves, self.table.shows_filing = SetCurves(), False

    def lists(self) -> ComposeResult:
        yield self.curves
        yield self.table

    def _transition_text(self, track: Track) -> str:
        transition = self._transitions.get(track.id)
        return f" {transition.text}" if transition else ""

    def _transition_style(self, track: Track) -> str:
        transition = self._transitions.get(track.id)
        return styled.ERROR if transition and transition.clashes else styled.MUTED

    def _pin_text(self, track: Track) -> str:
        return "pinned" if track.id in self._draft.current.pinned else ""

    async def reload(self) -> None:
        """Read the tracks again, since a tag or a mood may have changed."""
        draft = self._draft
        draft.current = replace(draft.current, tracks=tuple(self.library.tracks(draft.current.ids)))
        self._show(self.table.cursor)
        await super().reload()

    def _show(self, cursor: int) -> None:
        dj_set = self._draft.current
        steps = dj_sets.transitions(dj_set.tracks)
        self._transitions = dict(zip(dj_set.ids, steps, strict=True))
        clashes = sum(step.clashes for step in steps if step)
        facts = (
            counted(len(steps), "track"),
            format_duration(sum(track.duration or 0 for track in dj_set.tracks)),
            _SHAPES[dj_set.shape][0].lower() if dj_set.shape else "",
            {0: "", 1: "1 clash"}.get(clashes, f"{clashes} clashes"),
        )
        self.set_titles(f"DJ set ({', '.join(filter(None, facts))}): {self._draft.name}")
        self.table.empty_text = "The set is empty. Press u to undo, or c to fill it again."
        self.table.show_edited(dj_set.ids, cursor)
        self.curves.show(dj_set.tracks, self.session.settings.key_notation)
        self.curves.point_at(self.table.cursor)
        self.show_details()

    @on(CursorMoved, "TrackTable")
    def _point_at_track(self) -> None:
        self.curves.point_at(self.table.cursor)

    @on(CurveClicked)
    def _curve_clicked(self) -> None:
        self.table.move_to(self.curves.cursor)

    async def _edit(self, change: Callable[[DjSet, int], DjSet], step: int = 0) -> None:
        """Apply a change to the set at the cursor's row, and move the cursor by `step`."""
        row = self.table.cursor
        self._adopt(await self.session.compute(change, self._draft.current, row), row + step)

    def _adopt(self, changed: DjSet, cursor: int) -> None:
        """Show a changed set with the cursor on this row, and keep the former one for undoing."""
        draft = self._draft
        if changed != draft.current:
            draft.earlier.append((draft.current, self.table.cursor))
            self._change_to(changed, cursor)

    def _change_to(self, dj_set: DjSet, cursor: int) -> None:
        """Show another state of the set. A queue that was made from the set changes with it."""
        before, self._draft.current = self._draft.current, dj_set
        self.session.say("")  # An earlier refusal would seem to be about this edit.
        self.session.control_player(lambda player: player.follow_edit(before.ids, dj_set.ids))
        self._show(cursor)

    async def _edit_track(self, change: Callable[[DjSet, int], DjSet], step: int = 0) -> None:
        """Apply a change that needs a track under the cursor. Later keys wait until it is done."""
        try:
            if self._draft.current.tracks:
                await self._edit(change, step)
        except EXPECTED as error:
            self.session.say(explain(error), failure=True)

    async def _edit_selected(self, change: Callable[[DjSet, int], DjSet]) -> None:
        """Apply a change to each marked track, or else to the one under the cursor."""
        table = self.table
        rows = [row for row, track in enumerate(table.items) if track in table.marked]
        table.unmark()
        await self._edit_track(lambda dj_set, row: reduce(change, rows[::-1] or [row], dj_set))

    def action_move(self, down: bool) -> None:
        """Move the marked tracks, or else the one under the cursor. The cursor follows."""
        if track := self.table.current:
            moved = self._draft.current.moving(self.table.marked or [track], down=down)
            self._adopt(moved, moved.ids.index(track))

    async def action_pin(self) -> None:
        await self._edit_selected(DjSet.with_pin_toggled)

    async def action_remove(self) -> None:
        await self._edit_selected(DjSet.without)

    async def action_replace(self) -> None:
        await self._edit_track(self._draft.maker.swap)

    async def action_add(self) -> None:
        await self._edit_track(lambda dj_set, row: self._draft.maker.insert(dj_set, row + 1), 1)

    def action_shape(self) -> None:
        self.session.start_asking(self, self._choose_shape)

    async def _choose_shape(self) -> None:
        about = "The tracks are chosen again. Those that you pinned with b keep their places."
        current = _SHAPES[self._draft.current.shape][0]
        menu = Menu("The shape of the set", dict(_SHAPES.values()), about, current=current)
        if name := await self.session.ask(menu):
            shape = next(shape for shape, (known, _) in _SHAPES.items() if known == name)
            await self._edit(lambda dj_set, _: self._draft.maker.remake(dj_set, shape))

    def action_undo(self) -> None:
        if self._draft.earlier:
            self._change_to(*self._draft.earlier.pop())
        else:
            self.session.say("The set has no edit to undo")
