"""The page that suggests music which the user has not played for a long time, or ever."""

from ...library.exchange import playlists
from ..session import Session
from ..widgets.track_columns import ARTIST, TIME, TITLE, Column
from .track_list import TrackListPage

_NO_MODEL_YET = "Too little is analysed yet. Come back in a moment."


class RediscoverPage(TrackListPage):
    def __init__(self, session: Session) -> None:
        self._reasons: dict[int, str] = {}
        why = Column("Why", lambda track: self._reasons[track.id], 24, grow=8)
        super().__init__(session, "Rediscover: today's forgotten music", (TITLE, ARTIST, why, TIME))

    async def load(self) -> None:
        session, forgotten = self.session, []
        try:
            if await session.has_model():
                choice = playlists.PlaylistOptions(view=session.view)
                forgotten = await session.compute(playlists.forgotten, self.library, choice)
        finally:
            self._reasons = {track.id: reason for track, reason in forgotten}
            self.fill([track for track, _ in forgotten], _NO_MODEL_YET)
