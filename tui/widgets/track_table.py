"""The table of tracks, with its marking and sorting."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from ...conventions.sampling import evenly_spaced
from ...library import Track
from ...library.browse.browsing import Order
from ...library.wording import counted
from .. import styled
from ..session import Selection, Session
from ..styled import Span
from ..type_ahead import bind
from .row_list import RowList
from .track_columns import (
    STANDARD,
    Column,
    arrange,
    chosen_columns,
    in_notation,
    standard_for,
    without_italics,
)

SIGN_WIDTH = 2  # the cells before the first column, which hold a track's status sign
SIGN_LEGEND = "● filed  ○ suggested  "  # for the bottom border of a table that shows filing
_SAMPLE_SIZE = 30  # this many tracks from all over a list tell whether it has albums


class TrackTable(RowList[int]):
    """A table whose items are track ids. It reads only the tracks that are on the screen."""

    HEADER_LINES = 1
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "app.focus_previous"),
        bind("v", "mark"),
        bind("o", "next_order"),
        bind("O", "reverse"),
    ]

    @dataclass
    class Sorted(Message):
        """A message that the user has changed the order, so the page must list the ids anew."""

        order: Order | None
        descending: bool

    def __init__(self, session: Session, columns: Sequence[Column] = STANDARD) -> None:
        """Make an empty table. The user's choice replaces `STANDARD` at the start of `columns`."""
        super().__init__()
        self.session, self._defined_columns = session, tuple(columns)
        self.sortable = False  # a page that sets this handles `Sorted`
        self.order: Order | None = None
        self.descending = False
        self.kept_fields: Collection[str] = ()  # a narrow table keeps their columns
        self.shows_filing = True  # whether a sign and italics say if a track is filed
        self.marked: dict[int, None] = {}  # a set of ids that keeps the order of marking
        self._tracks: dict[int, Track] = {}
        self._sample: Sequence[Track] = ()
        self._arranged: list[tuple[Column, int]] = []
        self._playing: int | None = None

    def on_mount(self) -> None:
        self.session.player_jobs.changed.subscribe(self, lambda _: self.follow_player())
        self.follow_player()

    def playing_track(self) -> int | None:
        """Return the id of the track whose row is highlighted as playing."""
        return track.id if (track := self.session.player.track) else None

    def follow_player(self) -> None:
        if self._playing != (playing := self.playing_track()):
            self._playing = playing
            self.refresh()

    @property
    def columns(self) -> Sequence[Column]:
        """The columns that are shown if there is room for all of them."""
        columns = self._defined_columns
        if columns[: len(STANDARD)] == STANDARD:
            chosen = chosen_columns(self.session.settings.columns) or standard_for(self._sample)
            columns = (*chosen, *columns[len(STANDARD) :])
        if not self.shows_filing:
            columns = tuple(map(without_italics, columns))
        return in_notation(columns, self.session.settings.key_notation)

    def show(self, items: Sequence[int], cursor: int | None = None) -> None:
        self._sample = self.session.library.tracks(evenly_spaced(items, _SAMPLE_SIZE))
        self._tracks = {track.id: track for track in self._sample}
        super().show(items, cursor)

    def position(self, identity: Hashable) -> int | None:
        return self.items.index(identity) if identity in self.items else None

    def _load(self, ids: Sequence[int]) -> None:
        if uncached := [id for id in ids if id not in self._tracks]:
            self._tracks.update(
                {track.id: track for track in self.session.library.tracks(uncached)}
            )

    def shown_track(self, item: int) -> Track | None:
        """Return the track whose cells fill an item's row, or None if it is gone."""
        self._load([item])
        return self._tracks.get(item)

    def tracks_at(self, item: int) -> Sequence[int]:
        """Return the tracks that an item's row stands for."""
        return [item]

    @property
    def track(self) -> Track | None:
        """The track under the cursor."""
        self._load(self.items[self.cursor : self.cursor + 1])
        return self._tracks.get(self.current or 0)

    def selection(self) -> Selection | None:
        """Return the marked tracks, or if there are none, the track under the cursor."""
        if self.marked:
            return Selection(counted(len(self.marked), "marked track"), list(self.marked))
        return self.under_cursor()

    def under_cursor(self) -> Selection | None:
        """Return the track under the cursor, with the list in which it is played."""
        if (track := self.track) is None:
            return None
        return Selection(track.label, [track.id], listed=self.items)

    def action_mark(self) -> None:
        """Mark or unmark the row under the cursor, and move down a row."""
        if (item := self.current) is not None:
            was_marked = item in self.marked
            for track in self.tracks_at(item):
                if was_marked:
                    self.marked.pop(track, None)
                else:
                    self.marked[track] = None
            self.refresh()
            self.action_step(1)

    def unmark(self) -> bool:
        """Unmark all tracks, and return whether any were marked."""
        any_marked = bool(self.marked)
        if any_marked:
            self.marked.clear()
            self.refresh()
        return any_marked

    def _sort(self, order: Order | None) -> None:
        """Ask for an order, or reverse it if the table already has that order."""
        if self.sortable:
            self.order, self.descending = order, order == self.order and not self.descending
            self.post_message(self.Sorted(self.order, self.descending))

    def action_next_order(self) -> None:
        orders = [column.order for column in self.columns if column.order]
        following = orders[orders.index(self.order) + 1 :] if self.order in orders else []
        self._sort(next(iter(following + orders), None))

    def action_reverse(self) -> None:
        self._sort(self.order)

    def header_clicked(self, x: int) -> None:
        for column, width in self._arranged:
            if (x := x - width - 1) < SIGN_WIDTH:
                if column.order:
                    self._sort(column.order)
                return

    def render_lines(self, crop: Region) -> list[Strip]:
        top = self.scroll_offset.y
        self._load(self.items[top : top + self.visible_rows])
        wanted = [self.order, *self.kept_fields]
        self._arranged = arrange(self.columns, self.line_width - SIGN_WIDTH, wanted)
        return super().render_lines(crop)

    def header(self, width: int) -> list[Span]:
        spans = [(" " * SIGN_WIDTH, styled.PLAIN)]
        for column, cells in self._arranged:
            title, style = column.title, styled.FAINT
            if self.order and column.order == self.order:
                title, style = title + ("↓" if self.descending else "↑"), styled.PRIMARY
            spans.append((styled.fit(title, cells, right=column.right) + " ", style))
        if self.marked:
            spans[1] = (
                styled.fit(f"{len(self.marked):,} marked · esc", len(spans[1][0])),
                styled.KEY,
            )
        return spans

    def _sign(self, item: int, track: Track) -> Span:
        if item in self.marked:
            return "✓", styled.KEY
        if self._playing in self.tracks_at(item):
            return "▶", styled.PRIMARY
        is_plain = track.state == "analysed" and not self.shows_filing
        return ("", styled.PLAIN) if is_plain else styled.status_sign(track)

    def format_row(self, item: int, width: int) -> list[Span]:
        if (track := self.shown_track(item)) is None:
            return []
        sign, style = self._sign(item, track)
        cells = [
            (column.cell(track, cells) + " ", column.style(track))
            for column, cells in self._arranged
        ]
        if self._playing in self.tracks_at(item):
            cells = [(text, f"bold {styled.PRIMARY}") for text, _ in cells]
        return [(sign.ljust(SIGN_WIDTH), style), *cells]
