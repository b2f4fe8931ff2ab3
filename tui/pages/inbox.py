"""The inbox page, which lists each unfiled album or single track with its suggested folders."""

import os
from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from ...library import Track
from ...library.organise import suggesting
from ...library.organise.suggesting import Suggestion
from ...library.wording import counted
from .. import styled
from ..actions import filing, playback
from ..session import Selection, Session
from ..styled import Span
from ..threads import start_job
from ..type_ahead import bind
from ..widgets.card import Card, Entry, prose
from ..widgets.details import Details
from ..widgets.row_list import CursorMoved, RowChosen, RowList
from .base import Page

FilingUnit = list[int]  # the ids of tracks that are filed together: an album or a single track

SUGGESTION_KEYS = "abc"
HIGH_CONFIDENCE, FAIR_CONFIDENCE = 0.8, 0.5  # a bar changes colour at these confidences


def _confidence_bar(suggestion: Suggestion, cells: int) -> list[Span]:
    confidence = suggestion.confidence
    if confidence >= HIGH_CONFIDENCE:
        style = styled.SUCCESS
    else:
        style = styled.WARNING if confidence >= FAIR_CONFIDENCE else styled.ERROR
    return [*styled.bar(confidence, cells, style), (f" {confidence:4.0%}", style)]


def _unit_name(tracks: Sequence[Track]) -> str:
    """Return a single track's label, or an album's name from its tags or else its folder."""
    if len(tracks) < 2:
        return "".join(track.label for track in tracks)
    folder = os.path.basename(os.path.commonpath([track.path for track in tracks]))
    album = next((track.album for track in tracks if track.album), folder)
    credit = next((f"{t.artist} – " for t in tracks if t.artists and t.album_id), "")
    return f"{credit}{album} ({len(tracks)} tracks)"


class InboxList(RowList[FilingUnit]):
    """The list of albums and single tracks in the inbox, each with its best suggestion."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.library = session.library
        self._cache: dict[int, tuple[str, list[Suggestion]]] = {}

    def identity(self, item: FilingUnit) -> Hashable:
        return item[0]

    def clear_cache(self) -> None:
        self._cache.clear()

    def name_and_suggestions(self, unit: FilingUnit) -> tuple[str, list[Suggestion]]:
        """Return a unit's name and suggestions. They are cached, and so match the screen."""
        if (first := unit[0]) not in self._cache:
            name = _unit_name(self.library.tracks(unit))
            self._cache[first] = name, suggesting.combined_suggestions(self.library, unit)
        return self._cache[first]

    def format_row(self, item: FilingUnit, width: int) -> list[Span]:
        name, suggestions = self.name_and_suggestions(item)
        best = []
        for suggestion in suggestions[:1]:
            folder = styled.fit(f"{suggestion.name}/", width // 4)
            best = [
                (" → ", styled.FAINT),
                (f"{folder} ", styled.PRIMARY),
                *_confidence_bar(suggestion, width // 9),
            ]
        return [(styled.fit(name, width - styled.cell_width(best)), styled.PLAIN), *best]


class InboxPage(Page):
    """The page on which one key files an album or a track in a suggested folder."""

    HINTS = (
        ("a b c", "file"),
        ("f", "elsewhere"),
        ("enter", "listen"),
        ("down", "skip"),
        ("u", "undo"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind(key, f"accept({rank})") for rank, key in enumerate(SUGGESTION_KEYS)
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows, self.choices = InboxList(session), Card(id="choices").add_class("pane")
        self.rows.border_title, self.details = "Inbox", Details(session)
        # Both sets identify a unit by the id of its first track.
        self._being_filed: set[int] = set()
        self._recently_filed: set[int] = set()  # an undo may bring these back

    def compose(self) -> ComposeResult:
        yield Container(self.rows, self.choices, classes="lists")
        yield self.details

    async def reload(self) -> None:
        being_filed = set(self._being_filed)
        waiting = await self.session.read(suggesting.inbox, self.library)
        being_filed |= self._being_filed
        remaining = {unit[0]: unit for unit in waiting if unit[0] not in being_filed}
        # Skipped units stay above the cursor, and the cursor lands on a unit that an undo restored.
        listed, cursor = self.rows.items, self.rows.cursor
        skipped = [remaining.pop(unit[0]) for unit in listed[:cursor] if unit[0] in remaining]
        restored = [remaining.pop(first) for first in self._recently_filed & remaining.keys()]
        current = [
            remaining.pop(unit[0]) for unit in listed[cursor : cursor + 1] if unit[0] in remaining
        ]
        self._recently_filed.difference_update(unit[0] for unit in restored)
        self.rows.clear_cache()
        self.rows.empty_text = (
            "Nothing waits. Tracks in the library's top folder, or in a folder called inbox, show"
            " up here once you have a folder to suggest. Press f on any track or group to make one."
        )
        self._show([*skipped, *restored, *current, *remaining.values()], len(skipped))

    def _show(self, units: list[FilingUnit], cursor: int) -> None:
        self.rows.show(units)
        self.rows.move_to(cursor)
        self.rows.border_subtitle = f"{counted(sum(map(len, units)), 'track')}, surest first"
        self._show_suggestions()

    @on(CursorMoved)
    def _show_suggestions(self) -> None:
        self.choices.display = bool(self.rows.items)
        unit = self.rows.current or []
        self.details.show(next(iter(self.library.tracks(unit[:1])), None))
        if unit:
            name, suggestions = self.rows.name_and_suggestions(unit)
            self.choices.border_title = styled.plain(name)
            cells = max((styled.cell_width([(s.name, "")]) for s in suggestions), default=0) + 3
            entries = []
            for key, suggestion in zip(SUGGESTION_KEYS, suggestions, strict=False):
                folder = styled.fit(f"{suggestion.name}/", min(cells, 50))
                spans = [(folder, f"bold {styled.PRIMARY}"), *_confidence_bar(suggestion, 16)]
                entries.append(Entry(spans, (f"{key}  ", styled.KEY)))
                entries.append(prose(f"   {suggestion.reason}", lines=1))
            self.choices.show(entries)

    def selection(self) -> Selection | None:
        unit = self.rows.current
        return Selection(self.rows.name_and_suggestions(unit)[0], unit) if unit else None

    @on(RowChosen)
    def _preview(self) -> None:
        if selection := self.selection():
            start_job(self, lambda: playback.preview(self.session, selection))

    @on(CursorMoved)
    def _preview_if_playing(self) -> None:
        """Play the row under the cursor, but only if something is playing already."""
        if (now := self.session.player.now()) and not now.paused:
            self._preview()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.choices and (offset := event.get_content_offset(self.choices)):
            self.action_accept(offset.y // 2)  # each suggestion takes two lines

    def action_accept(self, rank: int) -> None:
        """File the row under the cursor in one of its suggested folders, where 0 is the best."""
        unit = self.rows.current
        if unit and (offered := self.rows.name_and_suggestions(unit)[1][rank:]):
            # The row is removed before the filing ends, so that the next key acts on the next row.
            self._being_filed.add(unit[0])
            self._show([other for other in self.rows.items if other is not unit], self.rows.cursor)
            self._preview_if_playing()
            start_job(self.screen, lambda: self._file(unit, offered[0].folder))

    async def _file(self, unit: FilingUnit, folder: str) -> None:
        try:
            await filing.file_in(self.session, self.library.tracks(unit), folder)
        finally:
            self._being_filed.discard(unit[0])
            self._recently_filed.add(unit[0])
            self.session.reload_requested.set()
