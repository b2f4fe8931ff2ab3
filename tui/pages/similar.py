"""The page that lists similar tracks and takes feedback on them."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import BindingType

from ...library import Track
from ...library.browse import similarity
from ...library.organise import teaching
from ..actions.teaching import teach
from ..session import Session
from ..threads import start
from ..type_ahead import bind
from ..widgets.track_columns import STANDARD, Column
from .track_list import ListPage

NEIGHBOURS = 50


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
