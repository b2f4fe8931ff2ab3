"""Drives the browser as a person does, with keys and clicks and by reading the screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events

from tests.sandbox import PATIENCE_S
from tunetree.library import open_library
from tunetree.library.organise import folder_overview
from tunetree.tui.app import Browser
from tunetree.tui.type_ahead import key_name

SMALL, LARGE = (80, 24), (160, 44)  # terminal sizes, as columns and lines


class Driver:
    """A wrapper around Textual's pilot whose methods wait for text on the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def cursor(self):
        """The text of the row under the cursor, in the list that has the focus."""
        return next((line.split("▌")[1].split("│")[0] for line in self.lines if "▌" in line), "")

    def type_ahead(self, *keys):
        """Send keys all at once, as a slow connection does, with no time for the screen between."""
        for key in keys:
            name = "space" if key == " " else key_name(key)
            self.app.post_message(events.Key(name, key if len(key) == 1 else None))

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert self.app.is_running, "the browser has ended"
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.text}"
            await asyncio.sleep(0.03)
        return result

    async def sees(self, *texts):
        """Wait until all these texts are on the screen."""
        await self.until(lambda: all(text in self.text for text in texts), texts)

    async def stops_seeing(self, text):
        """Wait until a text is not on the screen."""
        await self.until(lambda: text not in self.text, f"{text!r} to go")

    async def is_on(self, text):
        """Wait until the row under the cursor contains a text."""
        await self.until(lambda: text in self.cursor, f"the cursor on {text!r}")

    async def answer(self, question, text="", *keys):
        """Wait for a dialog that shows `question`, type `text` and `keys`, and press Enter."""
        await self.sees(question)
        await self.press(*text, *keys, "enter")

    async def pick(self, title):
        """Put the cursor on a track, by searching for it."""
        await self.press("/", *title, "enter")
        await self.sees("Found", "suggested  1 track ")

    async def click(self, text, times=1):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)


@asynccontextmanager
async def browse(sandbox, size=LARGE, *, first_run=False, **options):
    """Open the browser on a sandbox's library, and yield its driver.

    No watcher runs by default, so the browser runs the engine itself for each change.
    """
    library = open_library(str(sandbox.root))
    if not first_run:
        folder_overview.mark_introduced(library)
    browser = Browser(library, **options)
    async with browser.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.sees("─ Learned", "daemon")
        yield driver
