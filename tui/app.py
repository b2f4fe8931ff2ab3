"""The application: its first run, its theme, its palette and the watcher that it starts."""

import asyncio
import contextlib
import gc
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen

from ..library import Library, settings
from .key_bindings import COMMANDS
from .main_screen import MainScreen
from .themes import DARK, LIGHT
from .threads import start
from .type_ahead import bind
from .watcher_supervisor import StartWatcher, WatcherSupervisor
from .welcome import Welcome

WIDE = 130  # columns from which the details fit beside the lists
# Objects made between garbage collections. Drawing makes thousands a frame, and at Python's
# default the collections cost a third of each key's time.
COLLECT_AFTER = 50_000
FAREWELL_S = 5.0  # quitting waits so long for filings and lessons that are still under way


class Browser(App[None]):
    TITLE = "tunetree"
    CSS_PATH = "browser.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [bind("q", "quit"), bind("ctrl+c", "copy_or_quit")]

    def __init__(
        self,
        library: Library | None,
        start_watcher: StartWatcher | None = None,
        *,
        hint: str | None = None,
    ) -> None:
        """`start_watcher` starts a child that keeps the library current when no daemon does."""
        super().__init__()
        self._library, self._hint = library, hint
        self._supervisor = WatcherSupervisor(start_watcher) if start_watcher else None
        self.shell: MainScreen | None = None
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        for theme in self.available_themes.values():
            if theme.ansi:  # the browser blends colours, which the terminal's own sixteen cannot
                self.unregister_theme(theme.name)
        self._chosen_theme = settings.load().theme
        self.theme = (
            self._chosen_theme if self._chosen_theme in self.available_themes else DARK.name
        )

    async def on_mount(self) -> None:
        if self._library:
            await self._open(self._library)
        else:
            await self.push_screen(Welcome(), self._open)

    async def _open(self, library: Library | None) -> None:
        assert library is not None
        self.shell = MainScreen(library, self._hint)
        await self.push_screen(self.shell)
        if self.theme != self._chosen_theme:
            complaint = f"there is no theme `{self._chosen_theme}`; choose one with ctrl+p"
            self.shell.session.say(complaint, failure=True)
        self.watch(self, "theme", self._keep_theme, init=False)
        if self._supervisor:
            start(self.shell, partial(self._supervisor.run, self.shell.session))

    def on_unmount(self) -> None:
        if self._supervisor:
            self._supervisor.stop()

    def _keep_theme(self, theme: str) -> None:
        if shell := self.shell:
            start(shell, lambda: shell.session.write(settings.store, "theme", theme))

    async def on_event(self, event: events.Event) -> None:
        quitting = self.return_code is not None
        if not (quitting and isinstance(event, events.Key)):  # as when it was typed ahead
            await super().on_event(event)

    async def action_quit(self) -> None:
        if self.shell:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.shell.session.written(), FAREWELL_S)
        self.exit()

    async def action_copy_or_quit(self) -> None:
        if text := self.screen.get_selected_text():
            self.copy_to_clipboard(text)
            self.screen.clear_selection()
        else:
            await self.action_quit()

    def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, MainScreen):
            for own in COMMANDS:
                title = f"{own.title}  ({own.key})" if own.key else own.title
                yield SystemCommand(title, "", partial(screen.run_action, own.action))
        yield SystemCommand("Choose among all themes", "", self.action_change_theme)
        yield SystemCommand("Quit  (q)", "", self.action_quit)


def run(library: Library | None, start_watcher: StartWatcher, *, hint: str | None = None) -> None:
    """Browse a library, or without one ask for its folder. `hint` stays on the screen."""
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    browser = Browser(library, start_watcher, hint=hint)
    browser.run()
    if browser.return_code:
        raise SystemExit(browser.return_code)
