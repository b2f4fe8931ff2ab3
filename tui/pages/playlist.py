"""The page that shows a playlist which has just been made."""

from collections.abc import Sequence

from ...library import Track
from ..session import Session
from .track_list import TrackListPage


class PlaylistPage(TrackListPage):
    def __init__(self, session: Session, title: str, tracks: Sequence[Track]) -> None:
        super().__init__(session, title)
        self._tracks = tracks

    async def load(self) -> None:
        self.fill(self._tracks, "")
