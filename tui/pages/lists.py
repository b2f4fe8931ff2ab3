"""Pages that are one list of tracks: a playlist, neighbours, forgotten music and duplicates."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from ...library import Track
from ...library.browse import similarity
from ...library.exchange import playlists
from ...library.organise import teaching
from ...library.wording import clock, counted
from .. import styled
from ..actions.teaching import teach
from ..binding import bind
from ..session import Selection, Session
from ..threads import start
from ..widgets.columns import ARTIST, STANDARD, TIME, TITLE, Column
from .page import TrackPage

NEIGHBOURS = 50
_TOO_EARLY = "Too little is analysed yet. Come back in a moment."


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


class PlaylistPage(ListPage):
    def __init__(self, session: Session, title: str, tracks: Sequence[Track]) -> None:
        super().__init__(session, title)
        self._tracks = tracks

    async def load(self) -> None:
        self.fill(self._tracks, "")


class SimilarPage(ListPage):
    HINTS = (("+", "more like this"), ("-", "not this"), *ListPage.HINTS[::2], ("u", "undo"))
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("plus,equals_sign", "judge(True)"),
        bind("minus", "judge(False)"),
    ]

    def __init__(self, session: Session, name: str, seeds: Sequence[Track]) -> None:
        self._seeds, self._scores = seeds, dict[int, float]()
        like = Column("Like", lambda track: f"{self._scores[track.id]:.2f}", 5, right=True)
        super().__init__(session, f"Like {name}", (*STANDARD, like))

    async def reload(self) -> None:
        session = self.session
        near = await session.think(
            similarity.similar, self.library, self._seeds, count=NEIGHBOURS, view=session.view
        )
        self._scores = {track.id: score for track, score in near}
        self.fill([track for track, _ in near], "There is no other track to compare.", None)

    def action_judge(self, more: bool) -> None:
        if track := self.table.track:
            session, seed = self.session, self._seeds[0]
            start(
                self.screen,
                lambda: teach(
                    session,
                    lambda: teaching.feedback(
                        self.library, seed, track, more=more, view=session.view
                    ),
                ),
            )


class RediscoverPage(ListPage):
    def __init__(self, session: Session) -> None:
        self._reasons: dict[int, str] = {}
        why = Column("Why", lambda track: self._reasons[track.id], 24, grow=8)
        super().__init__(session, "Rediscover: today's forgotten music", (TITLE, ARTIST, why, TIME))

    async def load(self) -> None:
        session, found = self.session, []
        try:
            if await session.comparable():
                choice = playlists.Choice(view=session.view)
                found = await session.think(playlists.forgotten, self.library, choice)
        finally:
            self._reasons = {track.id: reason for track, reason in found}
            self.fill([track for track, _ in found], _TOO_EARLY)


class DuplicatesPage(ListPage):
    HINTS = (("enter", "play"), ("w", "save the list"))

    def __init__(self, session: Session) -> None:
        self._best: set[int] = set()
        root = f"{session.library.root}/"
        copy = Column("Copy", lambda track: "best" if track.id in self._best else "  └", 4)
        file = Column("File", lambda track: track.path.removeprefix(root), 30, grow=1)
        columns = (
            replace(
                copy, style=lambda track: styled.GOOD if track.id in self._best else styled.FAINT
            ),
            replace(
                file, style=lambda track: styled.PLAIN if track.id in self._best else styled.SOFT
            ),
            Column("Quality", _quality, 10, right=True),
            TIME,
        )
        super().__init__(session, "Duplicates: nothing is ever deleted here", columns)

    async def load(self) -> None:
        sets = await self.session.think(similarity.duplicates, self.library)
        self._best = {copies[0].id for copies in sets}
        self.fill([track for copies in sets for track in copies], "No recording is here twice.")


def _quality(track: Track) -> str:
    if track.lossless:
        return "lossless"
    return f"{track.bitrate // 1000} kbit/s" if track.bitrate else ""
