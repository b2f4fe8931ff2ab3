"""The page that lists the recordings of which the library has several copies."""

import asyncio
from typing import ClassVar

from textual.binding import BindingType

from ...library import Track
from ...library.browse import duplicates
from ...library.browse.copy_ranking import Copy
from ...library.organise import trashing
from ...library.wording import counted
from .. import styled
from ..actions.filing import report
from ..dialogs import Menu
from ..session import Session
from ..threads import WorkerThread, start_job
from ..type_ahead import bind
from ..widgets.track_columns import TIME, Column
from .track_list import TrackListPage

# The question before trashing names at most this many files, so that it fits a small terminal.
MAX_NAMED_FILES = 4


class _PageClosedError(Exception):
    """The page was closed while files were being compared for it."""


class DuplicatesPage(TrackListPage):
    """A list of the copies of each duplicated recording, with the best copy first."""

    HINTS = (("enter", "play"), ("X", "keep only this copy"), ("u", "undo"), ("w", "save the list"))
    BINDINGS: ClassVar[list[BindingType]] = [bind("X", "keep")]

    def __init__(self, session: Session) -> None:
        self._sets: list[list[Copy]] = []
        self._copies: dict[int, Copy] = {}
        self._best: set[int] = set()
        self._root = f"{session.library.root}/"
        self._is_open = self._is_stale = True
        self._searching = asyncio.Lock()
        # Comparing files can take minutes, which must not hold up the session's threads.
        self._search = WorkerThread("duplicates")
        session.awaited_threads.append(self._search)
        columns = (
            Column("File", self._file, 24, 2, style=self._style, is_path=True, prefix=self._branch),
            Column("Quality", lambda track: self._copies[track.id].quality, 10, right=True),
            Column("Why", lambda track: self._copies[track.id].reason, 20, 1, style=self._style),
            TIME,
        )
        super().__init__(session, "Duplicates, with the best copy first", columns)

    def _file(self, track: Track) -> str:
        return track.path.removeprefix(self._root)

    def _branch(self, track: Track) -> str:
        return "" if track.id in self._best else "└ "

    def _style(self, track: Track) -> str:
        return styled.PLAIN if track.id in self._best else styled.MUTED

    def on_unmount(self) -> None:
        self._is_open = False
        self._search.close()
        self.session.awaited_threads.remove(self._search)

    async def reload(self) -> None:
        """Start a search, or have another follow the one that is running."""
        self._is_stale = True
        start_job(self, self._search_if_stale)

    async def _search_if_stale(self) -> None:
        async with self._searching:
            if not self._is_stale:
                return
            self._is_stale = False
            self._sets = await self._search(duplicates.find, self.library, self._require_open)
            self._copies = {copy.track.id: copy for copies in self._sets for copy in copies}
            self._best = {copies[0].track.id for copies in self._sets}
            tracks = [copy.track for copy in self._copies.values()]
            self.fill(tracks, "No recording is here twice.", None)

    def _require_open(self) -> None:
        if not self._is_open:
            raise _PageClosedError

    def action_keep(self) -> None:
        if track := self.table.track:
            self.session.start_asking(self.screen, lambda: self._keep(track))

    async def _keep(self, track: Track) -> None:
        """Ask, and then send the other copies of a track to the trash."""
        session = self.session
        planned = await session.compute(trashing.plan, self.library, self._sets, [track])
        if planned.removals:
            paths = ", ".join(removal.path for removal in planned.removals[:MAX_NAMED_FILES])
            more = "…" if planned.removals[MAX_NAMED_FILES:] else ""
            warnings = "".join(f" Warning: {text}." for text in planned.warnings[:MAX_NAMED_FILES])
            about = f"This copy gets the plays and lessons of {paths}{more}.{warnings}"
            choices = {"Cancel": "", "Trash the others": counted(len(planned.removals), "file")}
            title = f"Keep only {track.path.removeprefix(self._root)}?"
            if await session.ask(Menu(title, choices, about)) != "Trash the others":
                return
        outcome = await session.write(trashing.carry_out, self.library, planned)
        report(session, outcome, "; u undoes")
