"""The page that says what each folder is taken for, and lets the user change that."""

import os
from collections.abc import Hashable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType

from ...library.organise import folder_overview, folders
from ...library.organise.folder_overview import ROLE_WORDS, FolderSummary
from ...library.organise.folders import Role
from ...library.wording import counted
from .. import styled
from ..dialogs import Menu, Prompt
from ..session import Session
from ..styled import Span
from ..threads import exclusive_job, start_job
from ..type_ahead import bind
from ..widgets.card import Card, labelled
from ..widgets.row_list import RowChosen, RowList
from .base import Page

_AUTOMATIC = "let tunetree decide"
_COUNT_WIDTH, _ROLE_WIDTH, _LEGEND_WIDTH = 8, 33, 20  # in cells


class FolderList(RowList[FolderSummary]):
    """The folders in one parent, each with its number of tracks and what it is taken for."""

    HEADER_LINES = 1

    def identity(self, item: FolderSummary) -> Hashable:
        return item.path

    def header(self, width: int) -> list[Span]:
        return [(text, styled.FAINT) for text in _cells("  Folder", "Tracks", "Taken for", width)]

    def format_row(self, item: FolderSummary, width: int) -> list[Span]:
        name = f"{'▸' if item.has_subfolders else ' '} {styled.folder_name(item.path)}"
        role = item.taken_for.name + (" (your choice)" if item.chosen else "")
        styles = styled.PLAIN, styled.FAINT, styled.ROLE_STYLES[item.role]
        return list(zip(_cells(name, f"{item.tracks:,}", role, width), styles, strict=True))


def _cells(name: str, count: str, role: str, width: int) -> tuple[str, str, str]:
    """Return the three texts of a row, each fitted to its column."""
    return (
        styled.fit(name, min(60, width - _COUNT_WIDTH - _ROLE_WIDTH)),
        styled.fit(count, _COUNT_WIDTH, right=True),
        styled.fit(f"  {role}", _ROLE_WIDTH),
    )


class FoldersPage(Page):
    """A list of the folders at one level, above a card that explains their roles."""

    HINTS = (
        ("enter", "change"),
        ("right", "look inside"),
        ("left", "go up"),
        ("a", "add an inbox"),
        ("u", "undo"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right,l", "enter_folder"),
        bind("left,h", "leave_folder"),
        bind("a", "add_inbox"),
        bind("u", "undo"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.folders, self._legend = FolderList(), Card(id="roles")
        self.folders.empty_text = "No folder holds music yet."
        self._trail: list[str] = []  # the folders that the user has entered, outermost first
        self._earlier: list[tuple[str, Role | None]] = []  # each changed folder's former choice

    def compose(self) -> ComposeResult:
        yield self.folders
        yield self._legend

    async def reload(self) -> None:
        await self._list(None)

    async def _list(self, cursor_on: str | None) -> None:
        """List the folder that was entered last. By default the cursor stays on its folder."""
        parent = self._trail[-1] if self._trail else ""
        listed = await self.session.compute(folder_overview.inside, self.library, parent)
        place = styled.abbreviate_home(self.library.absolute(parent))
        self.folders.border_title = styled.plain(f"The folders in {place}")
        self.folders.border_subtitle = counted(len(listed), "folder")
        self._legend.show(
            labelled(words.name, _LEGEND_WIDTH, (words.meaning, styled.PLAIN))
            for words in dict.fromkeys(folder.taken_for for folder in listed)
        )
        paths = [folder.path for folder in listed]
        row = paths.index(cursor_on) if cursor_on in paths else 0
        self.folders.show(listed, None if cursor_on is None else row)

    @exclusive_job
    async def _relist(self, cursor_on: str) -> None:
        await self._list(cursor_on)

    def action_enter_folder(self) -> None:
        if (folder := self.folders.current) and folder.has_subfolders:
            if folder.path not in self._trail:
                self._trail.append(folder.path)
            self._relist("")

    def action_leave_folder(self) -> None:
        if self._trail:
            self._relist(self._trail.pop())

    @on(RowChosen)
    def _folder_chosen(self) -> None:
        if folder := self.folders.current:
            self.session.start_asking(self.screen, lambda: self._choose_role(folder))

    async def _choose_role(self, folder: FolderSummary) -> None:
        outside = os.path.isabs(folder.path)
        roles = {
            w.name: r for r, w in ROLE_WORDS.items() if r in ("inbox", "ignore") or not outside
        }
        notes = {name: ROLE_WORDS[role].meaning for name, role in roles.items()}
        notes[_AUTOMATIC] = "stop watching it" if outside else "from its name and its tags"
        title = f"What is {styled.folder_name(folder.path)} for?"
        current = ROLE_WORDS[folder.role].name
        menu = Menu(title, notes, "No file is moved or changed.", current=current)
        if name := await self.session.ask(menu):
            await self._set_role(folder.path, roles.get(name))
            self._earlier.append((folder.path, folder.role if folder.chosen else None))

    def action_add_inbox(self) -> None:
        self.session.start_asking(self.screen, self._add_inbox)

    async def _add_inbox(self) -> None:
        about = "It may lie outside the library. Its tracks get suggestions, and move when you ask."
        if typed := await self.session.ask(
            Prompt("Where does new music arrive?", "~/Downloads", about)
        ):
            path = await self.session.read(folders.locate, self.library, typed)
            before = await self.session.read(folders.chosen_role, self.library, path)
            await self._set_role(path, "inbox")
            self._earlier.append((path, before))

    def action_undo(self) -> None:
        if self._earlier:
            start_job(self.screen, lambda: self._set_role(*self._earlier.pop()))
        else:
            self.session.say("No folder was changed on this page")

    async def _set_role(self, path: str, role: Role | None) -> None:
        session, name = self.session, styled.folder_name(path)
        session.say(f"Arranging the library for the change to {name}…")
        await session.write(folders.set_role, self.library, self.library.absolute(path), role)
        session.say(
            f"{name} is set to “{ROLE_WORDS[role].name}”: {ROLE_WORDS[role].meaning}"
            if role
            else f"tunetree decides what {name} is for"
        )
