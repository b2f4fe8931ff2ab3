"""The one screen: bars above and below, and a stack of pages between them."""

import asyncio
import contextlib
import time
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from ..library import EXPECTED, Library, explain
from ..library.organise import lessons
from . import styled
from .actions import exporting, filing
from .help import Help
from .key_bindings import COMMANDS, VERBS
from .pages.base import Page
from .pages.tabs import PAGES
from .pages.views import ViewsPage
from .polling import LibraryState, Poller
from .session import Opened, Session
from .threads import Said, WorkerThread, start
from .type_ahead import bind, key_name
from .widgets.button_bar import Bar, Button, Pressed, keyed
from .widgets.message_bar import Hint, MessageBar
from .widgets.status_bar import StatusBar

POLL_S = 0.15
# After each redraw the browser rests this many times as long, to leave the processor to analysis.
REST = 3
MAX_REST_S = 1.0


class MainScreen(Screen[None]):
    AUTO_FOCUS = "GroupTree"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(bind(key_name(own.key), own.action) for own in COMMANDS if own.key),
        *(bind(str(number), f"view({number})") for number in range(1, 10)),
        bind("escape", "back"),
    ]

    def __init__(self, library: Library, hint: str | None) -> None:
        super().__init__()
        self.session = Session(library, self)
        self.views = ViewsPage(self.session)
        self._pages: list[tuple[Page, Widget | None]] = []  # each with the focus to go back to
        self._stage = Container(self.views, id="stage")
        self._tabs, self._hints, self._status = Bar(), Bar(), StatusBar(self.session)
        self._message, self._hint = MessageBar(), hint
        self._view_names = ["learned", "artist", "mood", "folders"]

    @property
    def page(self) -> Page:
        return self._pages[-1][0] if self._pages else self.views

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._stage
        if self._hint:
            yield Hint(self._hint)
        yield self._message
        yield self._status
        yield self._hints

    def on_mount(self) -> None:
        start(self.views, self.views.load)
        start(self, self._watch_library)

    def on_unmount(self) -> None:
        self.session.close()

    async def _watch_library(self) -> None:
        session, monitor = self.session, Poller(self.session.library)
        with contextlib.closing(WorkerThread("pulse")) as lane:
            while True:
                began, wrote = time.monotonic(), session.changed.is_set()
                session.changed.clear()
                try:
                    await self._follow(await lane(monitor.take), wrote)
                except EXPECTED as error:
                    session.say(explain(error), failure=True)
                rest = max(POLL_S, min(MAX_REST_S, REST * (time.monotonic() - began)))
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(session.changed.wait(), rest)

    async def _follow(self, pulse: LibraryState, wrote: bool) -> None:
        before, self.session.pulse = self.session.pulse, pulse
        if pulse != before:
            self._view_names = list(pulse.revisions)
            self._announce(before, pulse)
            self._draw_bars()
            self._status.renew()
        if self.session.view not in pulse.revisions or self.views.view not in pulse.revisions:
            self.session.view = self._view_names[0]
            await self.action_view(1)
        elif wrote or before is None or pulse.contents != before.contents:
            await self.page.reload()

    def _announce(self, before: LibraryState | None, pulse: LibraryState) -> None:
        """Say what a move in the file manager has taught, and what has just gone wrong."""
        for warning in pulse.status.warnings[:1]:
            if before is None or warning not in before.status.warnings:
                self.session.say(warning, failure=True)
        if (
            before
            and (lesson := pulse.lesson) != before.lesson
            and lesson
            and lesson.given_by == "move"
        ):
            what = lessons.describe(self.session.library, lesson)
            self.session.say(f"You moved {what}; {lesson.effect}")

    def on_descendant_focus(self) -> None:
        self._draw_bars()

    def _draw_bars(self) -> None:
        page, pulse = self.page, self.session.pulse
        tabs = [Button([(" ♫ tunetree ", f"bold {styled.BRAND}")], "?")]
        for number, name in enumerate(self._view_names[:9], 1):
            tabs.append(keyed(str(number), name, active=page is self.views and name == page.view))
        tabs.append(Button([("│", styled.RULE)]))
        pinned = []
        for key, tab in PAGES.items():
            active = type(page) is tab.page_class
            count = f" {pulse.waiting:,}" if key == "i" and pulse and pulse.waiting else ""
            tabs.append(keyed(key, tab.label + count, active=active))
            if active and sum(styled.length(t.spans) for t in tabs) > self.size.width:
                pinned.append(tabs.pop())
        self._tabs.show(tabs, pinned)
        typing = isinstance(self.focused, Input)
        always = [("escape", "back")] * bool(self._pages) + [("?", "help"), ("q", "quit")]
        self._hints.show(
            [keyed(*hint) for hint in page.hints()], [keyed(*hint) for hint in always if not typing]
        )

    @on(Said)
    def _said(self, message: Said) -> None:
        self._message.say(message.text, failure=message.failure)

    @on(Pressed)
    def _pressed(self, message: Pressed) -> None:
        if isinstance(self.focused, Input) and message.key not in ("enter", "escape"):
            self.focus_next()
        self.app.simulate_key(key_name(message.key))

    @on(Opened)
    async def _opened(self, message: Opened) -> None:
        assert isinstance(message.page, Page)
        await self._push(message.page)

    async def _push(self, page: Page) -> None:
        self._message.clear()
        with self.app.batch_update():
            self.page.display, focused = False, self.focused
            self._pages.append((page, focused))
            await self._stage.mount(page)
            # It has no widgets if it was closed meanwhile.
            if first := next((own for own in page.query(Widget) if own.can_focus), None):
                self.set_focus(first)
                page.call_after_refresh(start, page, page.load)
        self._draw_bars()

    async def _pop(self, count: int) -> None:
        if count:
            left, self._pages = self._pages[-count:], self._pages[:-count]
            with self.app.batch_update():
                self.page.display = True
                self.set_focus(left[0][1])
                await self._stage.remove_children([page for page, _ in left])
            self._draw_bars()
            self.session.changed.set()

    async def action_back(self) -> None:
        self._message.clear()
        if not self.page.back():
            await self._pop(1)

    async def action_page(self, key: str) -> None:
        await self._pop(len(self._pages))
        await self._push(PAGES[key].page_class(self.session))

    async def action_view(self, number: int) -> None:
        if number <= len(self._view_names):
            selection = self.page.selection() if self._pages else None
            await self._pop(len(self._pages))
            track = selection.ids[0] if selection else self.views.table.current
            self.views.switch(self._view_names[number - 1], track)
            self._draw_bars()

    async def action_search(self) -> None:
        await self._pop(len(self._pages))
        self.views.open_search()

    def action_apply(self, verb: str, whole: bool = False) -> None:
        if selection := self.page.whole() if whole else self.page.selection():
            start(self, lambda: VERBS[verb](self.session, selection))
            if verb not in ("play", "play_whole"):
                self.page.unmark()
        else:
            self.session.say("There is no track under the cursor")

    def action_undo(self) -> None:
        start(self, lambda: filing.undo(self.session))

    def action_filing_mode(self) -> None:
        start(self, lambda: filing.choose_mode(self.session))

    def action_export(self) -> None:
        start(self, lambda: exporting.export(self.session, self.views.view))

    def action_pause(self) -> None:
        if self.session.player.now():
            self.session.player.toggle_pause()
        else:
            self.action_apply("play")

    def action_seek(self, seconds: int) -> None:
        self.session.player.seek(seconds)

    def action_next(self) -> None:
        self.session.player.next()

    def action_stop(self) -> None:
        self.session.player.stop()

    def action_details(self) -> None:
        self.toggle_class("-no-details")
        self.call_after_refresh(self.session.changed.set)  # some pages draw to their panes' size

    async def action_help(self) -> None:
        await self.app.push_screen(Help())
