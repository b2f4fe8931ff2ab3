"""The Textual application, which opens the first screen, stores the theme and handles quitting."""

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
from . import terminal_graphics
from .dialogs import Dialog
from .key_bindings import COMMANDS
from .main_screen import MainScreen
from .themes import DARK, LIGHT
from .threads import start_job
from .type_ahead import bind, messages_handled, wait_for
from .watcher_supervisor import StartWatcher, WatcherSupervisor
from .welcome import Welcome
from .widgets.text_field import TextField

WIDE_COLUMNS = 130  # in a terminal this wide, the details fit beside the lists
# In a terminal this tall, the details fit below the lists and leave room for 16 tracks.
TALL_LINES = 33
# Garbage is collected after this many allocations. Drawing makes thousands for each frame, and at
# Python's default threshold the collections take a third of the time that a key press needs.
GC_THRESHOLD = 50_000
QUIT_WAIT_S = 5.0  # quitting waits this long for filings and lessons that are still under way


class Browser(App[None]):
    """The application that shows the main screen, or the welcome screen if it has no library."""

    TITLE = "tunetree"
    CSS_PATH = "browser.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_COLUMNS, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL_LINES, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [bind("q", "quit"), bind("ctrl+c", "copy_or_quit")]

    def __init__(
        self,
        library: Library | None,
        start_watcher: StartWatcher | None = None,
        *,
        hint: str | None = None,
    ) -> None:
        """Set up the browser with the theme that the settings name.

        `start_watcher` starts a child process that keeps the library current when no daemon does.
        `hint` is a line of advice that stays below the pages.
        """
        super().__init__()
        self._library, self._hint = library, hint
        self._supervisor = WatcherSupervisor(start_watcher) if start_watcher else None
        self.main_screen: MainScreen | None = None
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        for theme in self.available_themes.values():
            if theme.ansi:  # the browser blends colours, and ANSI colours cannot be blended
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
        self.main_screen = MainScreen(library, self._hint)
        # Textual sets these classes only after it has drawn the screen once in the wrong layout.
        width, height = self.size
        self.main_screen.add_class(
            "-wide" if width >= WIDE_COLUMNS else "-narrow",
            "-tall" if height >= TALL_LINES else "-short",
        )
        await self.push_screen(self.main_screen)
        if self.theme != self._chosen_theme:
            problem = f"there is no theme `{self._chosen_theme}`; choose one with ctrl+p"
            self.main_screen.session.say(problem, failure=True)
        self.watch(self, "theme", self._store_theme, init=False)
        if self._supervisor:
            start_job(self.main_screen, partial(self._supervisor.run, self.main_screen.session))

    def on_unmount(self) -> None:
        if self._supervisor:
            self._supervisor.stop()

    def _store_theme(self, theme: str) -> None:
        if screen := self.main_screen:
            start_job(screen, lambda: screen.session.write(settings.store, "theme", theme))

    async def on_event(self, event: events.Event) -> None:
        """Handle an event. A key or a paste waits for the earlier ones, unless quitting began."""
        if isinstance(event, events.Key | events.Paste):
            if self.return_code is not None:
                return
            if not event.is_forwarded:
                await self._catch_up(is_letter=isinstance(event, events.Key) and event.is_printable)
        await super().on_event(event)

    async def _catch_up(self, *, is_letter: bool) -> None:
        """Wait until the page, the dialog or the text field is ready for the next key."""
        if self.main_screen and self.main_screen.is_active:
            await self.main_screen.catch_up()
        if isinstance(self.screen, Dialog):
            await wait_for(self.screen.is_ready)
        if isinstance(self.focused, TextField) and not is_letter:  # Letters queue up in the field.
            await messages_handled(self.focused)

    async def action_quit(self) -> None:
        if self.main_screen:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.main_screen.session.wait_for_writes(), QUIT_WAIT_S)
        self.exit()

    async def action_copy_or_quit(self) -> None:
        """Copy the text that is selected with the mouse, or quit if there is none."""
        if text := self.screen.get_selected_text():
            self.copy_to_clipboard(text)
            self.screen.clear_selection()
        else:
            await self.action_quit()

    def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Yield the entries of the command palette."""
        if isinstance(screen, MainScreen):
            for command in COMMANDS:
                title = f"{command.title}  ({command.key})" if command.key else command.title
                yield SystemCommand(title, "", partial(screen.run_action, command.action))
        yield SystemCommand("Choose among all themes", "", self.action_change_theme)
        yield SystemCommand("Quit  (q)", "", self.action_quit)


def run(library: Library | None, start_watcher: StartWatcher, *, hint: str | None = None) -> None:
    """Run the browser until the user quits. Without a library, it first asks for a folder.

    `hint` is a line of advice that stays below the pages.
    """
    terminal_graphics.protocol()
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)
    gc.enable()
    browser = Browser(library, start_watcher, hint=hint)
    browser.run()
    if browser.return_code:
        raise SystemExit(browser.return_code)
