"""The main screen, which has tabs at the top, bars at the bottom and a page between them."""

import asyncio
import contextlib
from dataclasses import replace
from importlib import import_module
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from ..library import Library
from .actions import columns, playback, rating
from .help import Help
from .key_bindings import ALIASES, COMMANDS
from .library_state import LibraryState
from .pages.base import Page
from .pages.stack import PageStack
from .pages.tabs import PAGES
from .pages.views import ViewsPage
from .polling import follow_library
from .session import OpenPage, Session
from .threads import Notice, start_job
from .type_ahead import bind, key_name, messages_handled
from .widgets.button_bar import ButtonBar, KeyClicked, key_button
from .widgets.introduction import Introduction
from .widgets.message_bar import CommandHint, MessageBar
from .widgets.status_bar import StatusBar
from .widgets.tab_bar import TabBar
from .widgets.track_table import TrackTable

FIRST_POLL_WITHIN_S = 0.5  # the status appears by then even if the first list does not
IMPORT_ACTIONS_AFTER_S = 0.7  # by then the first screen is drawn


def _global_binding(key: str, action: str) -> BindingType:
    """Return a binding whose action names its key, so that `check_action` can disable it."""
    return bind(key, f"global_key({key!r}, {action!r})")


class MainScreen(Screen[None]):
    """The screen that holds the pages and carries out the global keys."""

    AUTO_FOCUS = "GroupTree"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(_global_binding(key_name(c.key), c.action) for c in COMMANDS if c.key),
        *(bind(str(number), f"view({number})") for number in range(1, 10)),
        bind("escape", "back"),
        bind("tab", "app.focus_next"),
        bind("shift+tab", "app.focus_previous"),
        *(_global_binding(key_name(key), action) for key, action in ALIASES.items()),
    ]

    def __init__(self, library: Library, hint: str | None) -> None:
        super().__init__()
        self.session = Session(library, self)
        self.views = ViewsPage(self.session)
        self._pages = PageStack(self.views)
        self._tabs, self._key_hints = TabBar(), ButtonBar()
        self._introduction = Introduction(self.session)
        self._status = StatusBar(self.session)
        self._message, self._command_hint = MessageBar(), hint
        self._view_names = ["learned", "artist", "mood", "folders"]

    @property
    def page(self) -> Page:
        """The page that is visible."""
        return self._pages.top

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._pages
        yield self._introduction
        if self._command_hint:
            yield CommandHint(self._command_hint)
        yield self._message
        yield self._status
        yield self._key_hints

    def on_mount(self) -> None:
        start_job(self.views, self.views.load)
        start_job(self, self._poll_library)
        self.session.player_jobs.start()
        self.set_timer(IMPORT_ACTIONS_AFTER_S, self._import_actions)

    def _import_actions(self) -> None:
        """Import the actions on another thread, so that the first key is as quick as any other."""
        self.session.compute(import_module, ".actions.selection_actions", __package__)

    async def on_unmount(self) -> None:
        await self.session.close()

    async def _poll_library(self) -> None:
        with contextlib.suppress(TimeoutError):  # a poll would slow the reading of the first list
            await asyncio.wait_for(self.views.has_listed.wait(), FIRST_POLL_WITHIN_S)
        await follow_library(self.session, self._show_state)

    async def _show_state(
        self, before: LibraryState | None, state: LibraryState, must_reload: bool
    ) -> None:
        """Redraw what the new state changes. With `must_reload`, always reload the page."""
        if state != before:
            self._view_names = list(state.revisions)
            self._draw_bars()
            self._status.redraw()
        if self.session.view not in state.revisions or self.views.view not in state.revisions:
            self.session.view = self._view_names[0]
            await self.action_view(1)
        elif must_reload or before is None or state.contents != before.contents:
            await self.page.reload()
            if self._introduction.is_wanted:
                await self._introduction.update(state)
                self._draw_bars()

    def on_descendant_focus(self) -> None:
        self._draw_bars()

    def on_page_hints_changed(self) -> None:
        self._draw_bars()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_bars)

    def _draw_bars(self) -> None:
        """Redraw the tabs at the top and the key hints at the bottom."""
        state, view = self.session.library_state, None if self._pages.depth else self.views.view
        self._tabs.show_tabs(self._view_names, view, self.page, state.inbox_size if state else 0)
        typing = isinstance(self.focused, Input)
        always = [("z", "details"), ("?", "help"), ("q", "quit")]
        if self._pages.depth:
            always = [("escape", "back"), ("?", "help")]
        elif self._introduction.is_shown and not self.views.search.display:
            always[0] = ("escape", "hide the note")
        self._introduction.display = not (self._pages.depth or self.views.search.display)
        self._key_hints.show(
            [key_button(*hint) for hint in self.page.hints()],
            [key_button(*hint) for hint in always if not typing],
        )

    @on(Notice)
    def _show_notice(self, message: Notice) -> None:
        self._message.say(message.text, failure=message.failure)

    @on(KeyClicked)
    def _press_clicked_key(self, message: KeyClicked) -> None:
        if isinstance(self.focused, Input) and message.key not in ("enter", "escape"):
            self.focus_next()
        self.app.simulate_key(key_name(message.key))

    @on(OpenPage)
    async def _open_page(self, message: OpenPage) -> None:
        assert isinstance(message.page, Page)
        await self._push(message.page)

    async def _push(self, page: Page) -> None:
        self._message.clear()
        await self._pages.push(page)
        self._draw_bars()

    async def _pop(self, count: int) -> None:
        if count:
            await self._pages.pop(count)
            self._draw_bars()
            self.session.reload_requested.set()

    async def _close_pages(self) -> None:
        await self._pop(self._pages.depth)

    async def catch_up(self) -> None:
        """Wait until earlier keys have opened their dialog, moved the focus and filled its list."""
        if (asking := self.session.asking) and asking.holds_keys:
            await asking.hold_key()
            await messages_handled(self)  # The job may have asked for a page.
        if self.focused and not self.focused.has_focus:  # A message tells a widget of its focus.
            await messages_handled(self.focused)
        await self.page.catch_up()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave a global key to the visible page, if that has another use for it."""
        return action != "global_key" or not self.page.binds(str(parameters[0]))

    async def action_global_key(self, key: str, action: str) -> None:
        await self.run_action(action)

    async def action_back(self) -> None:
        self._message.clear()
        table = self.views.table
        if self._introduction.is_shown and not (
            self._pages.depth or self.views.search.display or table.marked or table.opened_album
        ):
            start_job(self, self._dismiss_introduction)
        elif not self.page.back():
            await self._pop(1)

    async def _dismiss_introduction(self) -> None:
        await self._introduction.dismiss()
        self._draw_bars()

    async def action_page(self, key: str) -> None:
        """Open the page whose tab has this key, in place of any pages that are stacked."""
        await self._close_pages()
        await self._push(PAGES[key].page_class(self.session))

    async def action_view(self, number: int) -> None:
        """Show the view with this number, counted from 1, and stay on the current track."""
        if number <= len(self._view_names):
            selection = self.page.selection() if self._pages.depth else None
            await self._close_pages()
            track = selection.ids[0] if selection else self.views.table.current
            self.views.switch(self._view_names[number - 1], track)
            self._draw_bars()

    async def action_search(self) -> None:
        await self._close_pages()
        self.views.open_search()

    def action_apply(self, name: str, whole_list: bool = False) -> None:
        """Run one of the `selection_actions` on the page's selection, or on its whole list."""
        from .actions.selection_actions import ASKING_ACTIONS, SELECTION_ACTIONS

        if (selection := self.page.whole_list() if whole_list else self.page.selection()) is None:
            self.session.say("There is no track under the cursor")
        elif ask := ASKING_ACTIONS.get(name):
            self.session.start_asking(self, lambda: ask(self.session, selection), self.page.unmark)
        else:
            start_job(self, lambda: SELECTION_ACTIONS[name](self.session, selection))
            if name not in ("play", "play_from_start", "audition"):
                self.page.unmark()

    async def action_save_search(self) -> None:
        await self._close_pages()
        self.session.start_asking(self, self.views.save_search)

    async def action_albums(self) -> None:
        await self._close_pages()
        self.views.toggle_albums()

    def action_columns(self) -> None:
        """Choose columns for the width of the visible table, since a hidden one has none."""
        width = next((table.line_width for table in self.page.query(TrackTable)), self.size.width)
        self.session.start_asking(self, lambda: columns.choose(self.session, width))

    def action_undo(self) -> None:
        from .actions import filing

        start_job(self, lambda: filing.undo(self.session))

    def action_filing_mode(self) -> None:
        from .actions import filing

        self.session.start_asking(self, lambda: filing.choose_mode(self.session))

    def action_export(self) -> None:
        from .actions import exporting

        selection = self.views.whole_list() if self.page is self.views else None
        view = self.views.view
        self.session.start_asking(self, lambda: exporting.export(self.session, view, selection))

    def action_pause(self) -> None:
        """Pause or resume, or play the selection if there is nothing to resume."""
        if self.session.player.now or self.session.player.queue.tracks:
            self.action_player("pause")
        else:
            self.action_apply("play")

    def action_player(self, name: str) -> None:
        start_job(self, lambda: playback.control(self.session, name))

    def action_radio(self) -> None:
        """Start a radio from the selection, or from a whole search if its cursor is at the top."""
        if (selection := self.page.selection()) is None:
            self.session.say("There is no track under the cursor")
            return
        query = self.page is self.views and self.views.search.query_text
        if query and selection.listed and not self.views.table.cursor:
            selection = replace(selection, name=query, ids=selection.listed)
        start_job(self, lambda: playback.radio(self.session, selection))
        self.page.unmark()

    def action_rate(self) -> None:
        session, selection = self.session, self.page.selection()
        session.start_asking(self, lambda: rating.rate(session, selection), self.page.unmark)

    def action_replay_gain(self) -> None:
        self.session.start_asking(self, lambda: playback.choose_replay_gain(self.session))

    def action_details(self) -> None:
        """Hide the details, or show them in a terminal so small that they start hidden."""
        self.toggle_class("-details-toggled")
        # Some pages fit their contents to the size of their panes, which has just changed.
        self.call_after_refresh(self.session.reload_requested.set)

    async def action_help(self) -> None:
        await self.app.push_screen(Help(self.page.hints() if self._pages.depth else ()))
