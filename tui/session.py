"""What every page shares: the library, the threads that call it, and the player."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ParamSpec, TypeVar

from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from ..library import Library, Track, TunetreeError
from ..library.browse import browsing, similarity
from ..library.browse.hierarchies import Hierarchy, Node
from ..library.exchange import players
from .polling import LibraryState
from .threads import Said, WorkerThread

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Selection:
    """What a key acts on: a group, or some tracks."""

    name: str
    ids: Sequence[int] = ()  # those of a group are looked up if they are not given
    group: tuple[Hierarchy, Node] | None = None
    following: Sequence[int] = ()  # what is played after it


class Opened(Message):
    """A page to show above the present one."""

    def __init__(self, page: Widget) -> None:
        super().__init__()
        self.page = page


class Session:
    def __init__(self, library: Library, screen: Widget) -> None:
        self.library = library
        self.player = players.player(library)
        self.queue: dict[Path, Track] = {}  # what the player was last given
        self.pulse: LibraryState | None = None
        self.view = "learned"  # the learned view that lessons and comparisons go by
        self.changed = asyncio.Event()  # set after each write, to redraw at once
        self.asking = asyncio.Lock()
        # A lane for each pace, so that a keystroke's read never queues behind a slow call.
        self.read, self.think, self.aside = (
            WorkerThread("read"),
            WorkerThread("think"),
            WorkerThread("aside"),
        )
        self._write, self._screen = WorkerThread("write"), screen

    async def write(self, call: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Change something, after all changes asked for earlier."""
        try:
            return await self._write(call, *args, **kwargs)
        finally:
            self.changed.set()

    def written(self) -> Awaitable[None]:
        """Wait for all the changes that have been asked for."""
        return self._write(lambda: None)

    async def comparable(self) -> bool:
        """Say whether tracks can be compared now, without waiting for a model to be learned."""
        return bool((await self.read(self.library.view, self.view)).vector_file)

    async def require_model(self) -> None:
        if not await self.comparable():
            raise TunetreeError("too little is analysed for that yet; try again in a moment")

    async def ids(self, selection: Selection) -> Sequence[int]:
        if selection.group and not selection.ids:
            return await self.read(browsing.find, self.library, within=selection.group)
        return selection.ids

    async def tracks(self, selection: Selection) -> list[Track]:
        return await self.think(self.library.tracks, await self.ids(selection))

    async def described(self, selection: Selection) -> list[Track]:
        """Return the tracks that can be compared, or say why there are none."""
        tracks = await self.tracks(selection)
        usable = [track for track in tracks if track.has_features and track.state != "missing"]
        if not usable:
            similarity.require_features(tracks)
            raise TunetreeError("there is no track here; choose another group")
        return usable

    def say(self, text: str, *, failure: bool = False) -> None:
        self._screen.post_message(Said(text, failure=failure))

    def open(self, page: Widget) -> None:
        self._screen.post_message(Opened(page))

    def ask(self, dialog: Screen[R]) -> Awaitable[R]:
        return self._screen.app.push_screen_wait(dialog)

    def close(self) -> None:
        self.player.close()
        for lane in (self.read, self.think, self.aside, self._write):
            lane.close()
