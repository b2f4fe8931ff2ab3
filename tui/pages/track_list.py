"""Pages that are one list of tracks: a playlist, neighbours, forgotten music and duplicates."""

from collections.abc import Sequence

from ...library import Track
from ...library.wording import clock, counted
from ..session import Selection, Session
from ..widgets.track_columns import STANDARD, Column
from .base import TrackPage


class ListPage(TrackPage):
    """A list that is worth keeping whole."""

    def __init__(self, session: Session, title: str, columns: Sequence[Column] = STANDARD) -> None:
        super().__init__(session, columns)
        self.title = title
        self.table.empty = "Looking…"
        self.entitle(title)

    def fill(self, tracks: Sequence[Track], otherwise: str, cursor: int | None = 0) -> None:
        length = clock(sum(track.duration or 0 for track in tracks))
        self.table.empty = otherwise
        self.entitle(self.title, f"{counted(len(tracks), 'track')}, {length}")
        self.list_tracks([track.id for track in tracks], cursor)

    def whole(self) -> Selection | None:
        if self.table.marked or not self.table.items:
            return self.selection()
        return Selection(self.title, self.table.items)
