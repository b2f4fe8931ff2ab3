"""The inbox: each album or single track in it, and the folders suggested for it."""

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
from ..threads import start
from ..type_ahead import bind
from ..widgets.card import Card, Entry, prose
from ..widgets.details import Details
from ..widgets.row_list import Chosen, Moved, Rows
from .base import Page

Unit = list[int]  # a single track, or the tracks of an album

KEYS = "abc"
SURE, LIKELY = 0.8, 0.5  # the confidences at which a bar changes colour


def _sureness(suggestion: Suggestion, cells: int) -> list[Span]:
    sure = suggestion.confidence
    style = styled.GOOD if sure >= SURE else styled.WARY if sure >= LIKELY else styled.BAD
    return [*styled.bar(sure, cells, style), (f" {sure:4.0%}", style)]


def _name(tracks: Sequence[Track]) -> str:
    """Name a single track, or an album by its tags or else by its folder."""
    if len(tracks) < 2:
        return "".join(track.label for track in tracks)
    folder = os.path.basename(os.path.commonpath([track.path for track in tracks]))
    album = next((track.album for track in tracks if track.album), folder)
    credit = next((f"{t.artist} – " for t in tracks if t.artists and t.album_id), "")
    return f"{credit}{album} ({len(tracks)} tracks)"


class Units(Rows[Unit]):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.library = session.library
        self._known: dict[int, tuple[str, list[Suggestion]]] = {}

    def identity(self, item: Unit) -> Hashable:
        return item[0]

    def forget(self) -> None:
        self._known.clear()

    def about(self, unit: Unit) -> tuple[str, list[Suggestion]]:
        """Return a unit's name and suggestions, as they are on the screen."""
        if (first := unit[0]) not in self._known:
            name = _name(self.library.tracks(unit))
            self._known[first] = name, suggesting.together(self.library, unit)
        return self._known[first]

    def line(self, item: Unit, width: int) -> list[Span]:
        name, suggestions = self.about(item)
        best = []
        for suggestion in suggestions[:1]:
            folder = styled.fit(f"{suggestion.name}/", width // 4)
            best = [
                (" → ", styled.FAINT),
                (f"{folder} ", styled.BRAND),
                *_sureness(suggestion, width // 9),
            ]
        return [(styled.fit(name, width - styled.length(best)), styled.PLAIN), *best]


class InboxPage(Page):
    HINTS = (
        ("a b c", "file"),
        ("f", "elsewhere"),
        ("enter", "listen"),
        ("down", "skip"),
        ("u", "undo"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind(key, f"accept({rank})") for rank, key in enumerate(KEYS)
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.units, self.choices = Units(session), Card(id="choices").add_class("pane")
        self.units.border_title, self.details = "Inbox", Details(session)
        self._leaving: set[int] = set()  # tracks whose filing is under way
        self._filed: set[int] = set()

    def compose(self) -> ComposeResult:
        yield Container(self.units, self.choices, classes="lists")
        yield self.details

    async def reload(self) -> None:
        leaving = set(self._leaving)
        waiting = await self.session.read(suggesting.inbox, self.library)
        leaving |= self._leaving
        fresh = {unit[0]: unit for unit in waiting if unit[0] not in leaving}
        # What was skipped stays above the cursor, and what an undo brings back comes under it.
        seen, cursor = self.units.items, self.units.cursor
        skipped = [fresh.pop(unit[0]) for unit in seen[:cursor] if unit[0] in fresh]
        returned = [fresh.pop(first) for first in self._filed & fresh.keys()]
        current = [fresh.pop(unit[0]) for unit in seen[cursor : cursor + 1] if unit[0] in fresh]
        self._filed.difference_update(unit[0] for unit in returned)
        self.units.forget()
        self.units.empty = (
            "Nothing waits. Tracks in the library's top folder, or in a folder called inbox, show"
            " up here once you have a folder to suggest. Press f on any track or group to make one."
        )
        self._show([*skipped, *returned, *current, *fresh.values()], len(skipped))

    def _show(self, units: list[Unit], cursor: int) -> None:
        self.units.show(units)
        self.units.move_to(cursor)
        self.units.border_subtitle = f"{counted(sum(map(len, units)), 'track')}, surest first"
        self._offer()

    @on(Moved)
    def _offer(self) -> None:
        self.choices.display = bool(self.units.items)
        unit = self.units.current or []
        self.details.describe(next(iter(self.library.tracks(unit[:1])), None))
        if unit:
            name, suggestions = self.units.about(unit)
            self.choices.border_title = styled.plain(name)
            cells = max((styled.length([(s.name, "")]) for s in suggestions), default=0) + 3
            entries = []
            for key, own in zip(KEYS, suggestions, strict=False):
                folder = (styled.fit(f"{own.name}/", min(cells, 50)), f"bold {styled.BRAND}")
                entries.append(Entry([folder, *_sureness(own, 16)], (f"{key}  ", styled.KEY)))
                entries.append(prose(f"   {own.reason}", lines=1))
            self.choices.show(entries)

    def selection(self) -> Selection | None:
        unit = self.units.current
        return Selection(self.units.about(unit)[0], unit) if unit else None

    @on(Chosen)
    def _listen(self) -> None:
        if selection := self.selection():
            start(self, lambda: playback.sample(self.session, selection))

    @on(Moved)
    def _keep_listening(self) -> None:
        """While something plays, the sound follows the cursor."""
        if (now := self.session.player.now()) and not now.paused:
            self._listen()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.choices and (offset := event.get_content_offset(self.choices)):
            self.action_accept(offset.y // 2)

    def action_accept(self, rank: int) -> None:
        if (unit := self.units.current) and (offered := self.units.about(unit)[1][rank:]):
            # It leaves the list at once, so the next key already means the next one.
            self._leaving.add(unit[0])
            self._show([own for own in self.units.items if own is not unit], self.units.cursor)
            self._keep_listening()
            start(self.screen, lambda: self._file(unit, offered[0].folder))

    async def _file(self, unit: Unit, folder: str) -> None:
        try:
            await filing.file_in(self.session, self.library.tracks(unit), folder)
        finally:
            self._leaving.discard(unit[0])
            self._filed.add(unit[0])
            self.session.changed.set()
