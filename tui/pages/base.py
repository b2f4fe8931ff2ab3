"""What all pages have in common."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from .. import styled
from ..actions import playback
from ..session import Selection, Session
from ..threads import start
from ..widgets.details import Details
from ..widgets.row_list import Chosen, Moved
from ..widgets.track_columns import STANDARD, Column
from ..widgets.track_table import TrackTable

Hints = Sequence[tuple[str, str]]  # keys, and what each does


class Page(Widget):
    HINTS: Hints = ()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.library = session, session.library

    def hints(self) -> Hints:
        return self.HINTS

    async def load(self) -> None:
        """Fill the page when it opens."""
        await self.reload()

    async def reload(self) -> None:
        """Show what has changed in the library, without moving the cursor."""

    def selection(self) -> Selection | None:
        """Return what lies under the cursor."""
        return None

    def whole(self) -> Selection | None:
        """Return what is saved or sent to MPD."""
        return self.selection()

    def unmark(self) -> bool:
        """Drop all marks, and say whether there were any."""
        return False

    def back(self) -> bool:
        """Take one step back within the page, and say whether there was one to take."""
        return self.unmark()


class TrackPage(Page):
    """A table of tracks, with the details of the one under the cursor."""

    HINTS: Hints = (("enter", "play"), ("s", "similar"), ("w", "save list"), ("W", "list to MPD"))

    def __init__(self, session: Session, columns: Sequence[Column] = STANDARD) -> None:
        super().__init__(session)
        self.table, self.details = TrackTable(session, columns), Details(session)

    def lists(self) -> ComposeResult:
        yield self.table

    def compose(self) -> ComposeResult:
        with Container(classes="lists"):
            yield from self.lists()
        yield self.details

    def entitle(self, title: str, subtitle: str = "") -> None:
        self.table.border_title = styled.plain(title)
        self.table.border_subtitle = styled.plain(subtitle)

    def list_tracks(self, ids: Sequence[int], cursor: int | None = None) -> None:
        self.table.show(ids, cursor)
        self.describe()

    def describe(self) -> None:
        self.details.describe(self.table.track)

    async def reload(self) -> None:
        self.list_tracks(self.table.items)

    def selection(self) -> Selection | None:
        return self.table.selection()

    def unmark(self) -> bool:
        return self.table.unmark()

    @on(Moved, "TrackTable")
    def _track_changed(self) -> None:
        self.describe()

    @on(Chosen, "TrackTable")
    def _track_chosen(self) -> None:
        if selection := self.table.under_cursor():
            start(self, lambda: playback.play(self.session, selection))
