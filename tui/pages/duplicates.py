"""The page that lists the recordings of which the library has several copies."""

from dataclasses import replace

from ...library import Track
from ...library.browse import similarity
from .. import styled
from ..session import Session
from ..widgets.track_columns import TIME, Column
from .track_list import TrackListPage


class DuplicatesPage(TrackListPage):
    """A list of the copies of each duplicated recording, with the best copy first."""

    HINTS = (("enter", "play"), ("w", "save the list"))

    def __init__(self, session: Session) -> None:
        self._best: set[int] = set()
        root = f"{session.library.root}/"
        copy = Column("Copy", lambda track: "best" if track.id in self._best else "  └", 4)
        file = Column("File", lambda track: track.path.removeprefix(root), 30, grow=1)
        columns = (
            replace(
                copy, style=lambda track: styled.SUCCESS if track.id in self._best else styled.FAINT
            ),
            replace(
                file, style=lambda track: styled.PLAIN if track.id in self._best else styled.MUTED
            ),
            Column("Quality", _quality, 10, right=True),
            TIME,
        )
        super().__init__(session, "Duplicates: nothing is ever deleted here", columns)

    async def load(self) -> None:
        recordings = await self.session.compute(similarity.duplicates, self.library)
        self._best = {copies[0].id for copies in recordings}
        self.fill(
            [track for copies in recordings for track in copies], "No recording is here twice."
        )


def _quality(track: Track) -> str:
    if track.lossless:
        return "lossless"
    return f"{track.bitrate // 1000} kbit/s" if track.bitrate else ""
