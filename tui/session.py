"""The state that all pages share: the library, the threads that call it, and the player."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, ParamSpec, TypeVar

from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from ..conventions.sampling import evenly_spaced
from ..library import EXPECTED, Library, Track, TunetreeError, explain, settings
from ..library.browse import browsing, saved_searches, similarity
from ..library.browse.hierarchies import Hierarchy, Node
from ..library.browse.saved_searches import SavedSearch
from ..library.listening.queue_player import QueuePlayer
from .library_state import LibraryState
from .player_jobs import PlayerJobs
from .threads import Notice, WorkerThread, start_job
from .type_ahead import AskingJob

if TYPE_CHECKING:
    from .pages.dj_set import SetDraft

P = ParamSpec("P")
R = TypeVar("R")


class Group(NamedTuple):
    """A group, together with the hierarchy of the view that it belongs to."""

    tree: Hierarchy
    node: Node


@dataclass(frozen=True)
class Selection:
    """The tracks or the group that a key acts on."""

    name: str  # how dialogs and messages refer to it
    ids: Sequence[int] = ()  # may be empty for a whole collection; `Session.ids` looks it up
    group: Group | None = None
    saved: SavedSearch | None = None
    listed: Sequence[int] = ()  # for one track of a list, the whole list, which is played with it
    in_queue: bool = False  # playing it goes to its place in the queue
    to_audition: bool = False  # playing it starts at its highlight, and keeps the queue

    @property
    def is_collection(self) -> bool:
        """Whether it is a whole group or saved search, as opposed to tracks that were picked."""
        return bool(self.group or self.saved)


@dataclass(frozen=True)
class Search(Selection):
    """A selection of all results of a search, in the order on screen. Its `name` is the query."""

    order: browsing.Order | None = None
    descending: bool = False


class OpenPage(Message):
    """A message that asks the main screen to show a page on top of the current one."""

    def __init__(self, page: Widget) -> None:
        super().__init__()
        self.page = page


class Session:
    """The access that pages and actions have to the library, the player and the user.

    Library calls run on worker threads, as in `await session.read(function, *arguments)`.
    """

    def __init__(self, library: Library, screen: Widget) -> None:
        self.library = library
        self.settings = settings.load()
        self.player = QueuePlayer(library)
        self.player_jobs = PlayerJobs(library, self.player, screen)
        self.dj_set: SetDraft | None = None  # the latest, so that leaving its page loses nothing
        self.library_state: LibraryState | None = None
        self.view = "learned"  # the learned view that receives lessons and compares tracks
        self.reload_requested = asyncio.Event()  # set to reload the page at once
        self.asking: AskingJob | None = None  # the latest
        self.filing_mode_lock = asyncio.Lock()  # held while the user is asked for the mode
        # Each kind of call has a thread, so that a quick read never waits behind a slow call.
        self.read = WorkerThread("read")  # for quick database reads
        self.compute = WorkerThread("compute")  # for slow work, such as comparing tracks
        self.external_io = WorkerThread("external_io")  # for exported files and other programs
        self.read_cover = WorkerThread("read_cover")  # for music files, which may be far away
        self._write, self._screen = WorkerThread("write"), screen
        # The user waits for these, so the status bar shows the first that has a slow call.
        self.awaited_threads = [self._write, self.external_io, self.compute, self.read]

    async def write(self, call: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Run a call that changes the library after all earlier ones, then reload the page."""
        self._note_acting()
        try:
            return await self._write(call, *args, **kwargs)
        finally:
            self.reload_requested.set()

    def wait_for_writes(self) -> Awaitable[None]:
        """Wait until every call that was passed to `write` has finished."""
        return self._write(lambda: None)

    async def has_model(self) -> bool:
        """Return whether the learned view already has a model with which to compare tracks."""
        return bool((await self.read(self.library.view, self.view)).vector_file)

    async def require_model(self) -> None:
        """Raise an error for the user if the learned view has no model yet."""
        if not await self.has_model():
            raise TunetreeError("too little is analysed for that yet; try again in a moment")

    async def ids(self, selection: Selection) -> Sequence[int]:
        """Return the ids of the selected tracks, looking up a group's if necessary."""
        if selection.group and not selection.ids:
            return await self.read(browsing.find, self.library, within=selection.group)
        if selection.saved and not selection.ids:
            return await self.read(saved_searches.tracks, self.library, selection.saved)
        return selection.ids

    async def tracks(self, selection: Selection) -> list[Track]:
        return await self.compute(self.library.tracks, await self.ids(selection))

    async def tracks_with_features(self, selection: Selection) -> list[Track]:
        """Return the selected tracks that have features and a file. Raise if there are none."""
        tracks = await self.tracks(selection)
        usable = [track for track in tracks if track.has_features and track.state != "missing"]
        if not usable:
            similarity.require_features(tracks)
            raise TunetreeError("there is no track here; choose another group")
        return usable

    async def seeds(self, ids: Sequence[int], at_most: int) -> list[Track]:
        """Return a sample of tracks to compare others with. Raise if none has features."""
        return await self.tracks_with_features(Selection("", evenly_spaced(ids, at_most)))

    def control_player(self, command: Callable[[QueuePlayer], object]) -> None:
        """Give the player a command, and show its result or its failure."""
        try:
            command(self.player)
        except EXPECTED as error:
            self.say(explain(error), failure=True)
        self.player_jobs.redraw()

    def say(self, text: str, *, failure: bool = False) -> None:
        """Show a line in the message bar, or empty the bar."""
        self._note_acting()
        self._screen.post_message(Notice(text, failure=failure))

    def open(self, page: Widget) -> None:
        """Show a page on top of the current one."""
        self._note_acting()
        self._screen.post_message(OpenPage(page))

    def start_asking(
        self,
        widget: Widget,
        job: Callable[[], Awaitable[object]],
        on_acting: Callable[[], object] | None = None,
    ) -> None:
        """Start an `AskingJob` of a widget, which acts by calling `write`, `say` or `open`."""
        self.asking = AskingJob(job, on_acting)
        start_job(widget, self.asking.run)

    def _note_acting(self) -> None:
        if self.asking:
            self.asking.note_acting()

    def ask(self, dialog: Screen[R]) -> Awaitable[R]:
        """Show a dialog, and wait for its result."""
        answer = self._screen.app.push_screen(dialog, wait_for_dismiss=True)
        if self.asking:
            self.asking.note_dialog()
        return asyncio.shield(answer)

    async def close(self) -> None:
        await self.player_jobs.close()
        for thread in (self.read, self.compute, self.external_io, self.read_cover, self._write):
            thread.close()
