"""The inbox page, which lists each unfiled album or single track with its suggested folders."""

import os
from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from ...library import Track
from ...library.suggest import suggesting
from ...library.suggest.suggesting import InboxRow, Suggestion
from ...library.wording import counted
from .. import styled
from ..actions import filing, playback
from ..session import Selection, Session
from ..styled import Span
from ..threads import start_job
from ..type_ahead import bind
from ..widgets.card import Card
from ..widgets.details import Details
from ..widgets.inbox_choices import (
    ENTRIES_PER_CHOICE,
    NEW_FOLDER_KEY,
    SUGGESTION_KEYS,
    choice_entries,
    confidence_bar,
)
from ..widgets.row_list import CursorMoved, RowChosen, RowList
from .base import Hints, Page


def _unit_name(tracks: Sequence[Track]) -> str:
    """Return a single track's label, or an album's name from its tags or else its folder."""
    if len(tracks) < 2:
        return "".join(track.label for track in tracks)
    folder = os.path.basename(os.path.commonpath([track.path for track in tracks]))
    album = next((track.album for track in tracks if track.album), folder)
    credit = next((f"{t.artist} – " for t in tracks if t.artists and t.album_id), "")
    return f"{credit}{album} ({len(tracks)} tracks)"


def _offers(row: InboxRow) -> int:
    """Return how many new folders are listed above a row's suggestions."""
    return 1 if row.new_folder else 0


def _in_stable_order(shown: Sequence[InboxRow], waiting: Sequence[InboxRow]) -> list[InboxRow]:
    """Return the `waiting` rows, first those that were `shown` in that order, then the others."""
    by_id = {row.id: row for row in waiting}
    return [*(by_id.pop(row.id) for row in shown if row.id in by_id), *by_id.values()]


class InboxList(RowList[InboxRow]):
    """The list of albums and single tracks in the inbox, each with its best suggestion."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.library = session.library
        self._cache: dict[int, tuple[str, list[Suggestion]]] = {}
        self._drawn: set[int] = set()

    def identity(self, item: InboxRow) -> Hashable:
        return item.id

    def clear_cache(self) -> None:
        self._cache.clear()

    def seen(self) -> Sequence[InboxRow]:
        """Return the rows down to the last one that has been on screen."""
        drawn = (index for index, row in enumerate(self.items) if row.id in self._drawn)
        return self.items[: max([self.cursor, *drawn]) + 1]

    def name_and_suggestions(self, row: InboxRow) -> tuple[str, list[Suggestion]]:
        """Return a row's name and suggestions. They are cached, and so match the screen."""
        if row.id not in self._cache:
            name = _unit_name(self.library.tracks(row.tracks))
            suggestions = suggesting.combined_suggestions(self.library, row.tracks)
            self._cache[row.id] = name, suggestions[: len(SUGGESTION_KEYS) - _offers(row)]
        return self._cache[row.id]

    def format_row(self, item: InboxRow, width: int) -> list[Span]:
        self._drawn.add(item.id)
        name, suggestions = self.name_and_suggestions(item)
        folder_cells, bar_cells = width // 4, width // 9
        cells = folder_cells + bar_cells + len("  100%")
        if item.new_folder:
            best = [(styled.fit(f"new folder {item.new_folder.name}/", cells), styled.PRIMARY)]
        elif suggestions:
            folder = styled.fit_path(suggestions[0].label, folder_cells)
            best = [(f"{folder} ", styled.PRIMARY), *confidence_bar(suggestions[0], bar_cells)]
        else:
            best = [(styled.fit("fits no folder", cells), styled.FAINT)]
        best.insert(0, (" → ", styled.FAINT))
        return [(styled.fit(name, width - styled.cell_width(best)), styled.PLAIN), *best]


class InboxPage(Page):
    """The page on which one key files an album or a track in a suggested folder."""

    HINTS = (("f", "elsewhere"), ("enter", "listen"), ("down", "skip"), ("u", "undo"))
    BINDINGS: ClassVar[list[BindingType]] = [
        *(bind(key, f"accept({rank})") for rank, key in enumerate(SUGGESTION_KEYS)),
        bind(NEW_FOLDER_KEY, "new_folder"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows, self.choices = InboxList(session), Card(id="choices").add_class("pane")
        self.rows.border_title = "Inbox: new music, and where each may go"
        self.details = Details(session)
        # Both sets hold the ids of rows.
        self._being_filed: set[int] = set()
        self._recently_filed: set[int] = set()  # an undo may bring these back

    def compose(self) -> ComposeResult:
        yield Container(self.rows, self.choices, classes="lists")
        yield self.details

    def hints(self) -> Hints:
        """Return the keys of the folders that the current row is offered, and then the rest."""
        if (row := self.rows.current) is None:
            return self.HINTS[-1:]
        keys = SUGGESTION_KEYS[: len(self.rows.name_and_suggestions(row)[1])]
        new_folder = [(NEW_FOLDER_KEY, "new folder")] if row.new_folder else []
        suggested = [(" ".join(keys), "file there")] if keys else []
        return *new_folder, *suggested, *self.HINTS

    async def reload(self) -> None:
        """Show what waits. Only rows that the user has not seen yet are sorted afresh."""
        being_filed = set(self._being_filed)
        waiting = await self.session.read(suggesting.inbox, self.library)
        being_filed |= self._being_filed
        waiting = [row for row in waiting if row.id not in being_filed]
        # Skipped rows stay above the cursor, and the cursor lands on a row that an undo restored.
        seen, cursor = self.rows.seen(), self.rows.cursor
        restored = [row for row in waiting if row.id in self._recently_filed]
        self._recently_filed.difference_update(row.id for row in restored)
        skipped = {row.id for row in seen[:cursor]}
        rows = _in_stable_order([*seen[:cursor], *restored, *seen[cursor:]], waiting)
        self.rows.clear_cache()
        self.rows.empty_text = (
            "Nothing waits. New music shows up here, with a suggested folder for each album. Put it"
            " in a folder called inbox, or press V to choose another. If you have no folder to"
            " suggest yet, press f on any track or group to make one."
        )
        self._show(rows, sum(row.id in skipped for row in rows[:cursor]))

    def _show(self, rows: list[InboxRow], cursor: int) -> None:
        self.rows.show(rows)
        self.rows.move_to(cursor)
        count = counted(sum(len(row.tracks) for row in rows), "track")
        first = "new folders and " if any(row.new_folder for row in rows) else ""
        self.rows.border_subtitle = f"{count}, {first}surest first"
        self._show_suggestions()

    @on(CursorMoved)
    def _show_suggestions(self) -> None:
        self.choices.display = bool(self.rows.items)
        row = self.rows.current
        self.details.show(next(iter(self.library.tracks([row.id] if row else [])), None))
        if row:
            name, suggestions = self.rows.name_and_suggestions(row)
            self.choices.border_title = styled.plain(name)
            self.choices.show(choice_entries(self.library, row, suggestions))
        self.post_message(self.HintsChanged())

    def selection(self) -> Selection | None:
        if (row := self.rows.current) is None:
            return None
        return Selection(self.rows.name_and_suggestions(row)[0], row.tracks, to_audition=True)

    @on(RowChosen)
    def _preview(self) -> None:
        if selection := self.selection():
            start_job(self, lambda: playback.audition(self.session, selection))

    @on(CursorMoved)
    def _preview_if_playing(self) -> None:
        """Play the row under the cursor, but only if another is being auditioned."""
        player = self.session.player
        if player.auditioning and player.now and not player.now.paused:
            self._preview()

    def on_click(self, event: events.Click) -> None:
        row = self.rows.current
        if row and event.widget is self.choices and (at := event.get_content_offset(self.choices)):
            rank = self.choices.entry_at(at.y) // ENTRIES_PER_CHOICE - _offers(row)
            if rank < 0:
                self.action_new_folder()
            else:
                self.action_accept(rank)

    def action_accept(self, rank: int) -> None:
        """File the row under the cursor in one of its suggested folders, where 0 is the best."""
        row = self.rows.current
        if row and (offered := self.rows.name_and_suggestions(row)[1][rank:]):
            self._start_filing([row.tracks], offered[0])
        elif row and row.new_folder:
            name = row.new_folder.name
            self.session.say(f"Press {NEW_FOLDER_KEY} to make the folder {name}, or f for another")

    def action_new_folder(self) -> None:
        """Make the new folder that is offered for the row under the cursor, with all its tracks."""
        if (row := self.rows.current) and (offer := row.new_folder):
            # The offer may still list rows that the user has only just filed elsewhere.
            units = [other.tracks for other in self.rows.items if other.new_folder is offer]
            self._start_filing(units, self.library.absolute(offer.name))

    def _start_filing(self, units: list[list[int]], folder: str | Suggestion) -> None:
        # The rows are removed before the filing ends, so that the next key acts on the next row.
        ids, listed, cursor = {unit[0] for unit in units}, self.rows.items, self.rows.cursor
        self._being_filed |= ids
        above = sum(row.id not in ids for row in listed[:cursor])
        self._show([row for row in listed if row.id not in ids], above)
        self._preview_if_playing()
        start_job(self.screen, lambda: self._file(units, folder))

    async def _file(self, units: list[list[int]], folder: str | Suggestion) -> None:
        try:
            tracks = self.library.tracks(track for unit in units for track in unit)
            await filing.file_in(self.session, tracks, folder)
        finally:
            self._being_filed.difference_update(unit[0] for unit in units)
            # Only one row returns to the cursor, so that undoing a new folder buries no others.
            self._recently_filed.add(units[0][0])
            self.session.reload_requested.set()
