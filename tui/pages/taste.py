"""What has been learned: the facets that count, how well, and what looks misplaced."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from ...library.browse import learning_reports
from ...library.browse.learning_reports import Taste
from ...library.exchange.attribution import credit_lines
from ...library.wording import counted
from .. import styled
from ..actions import filing
from ..session import Session
from ..threads import start
from ..type_ahead import bind
from ..widgets.card import BLANK, Card, Entry, prose
from ..widgets.track_columns import ARTIST, TITLE, Column
from .base import TrackPage

_NAME, _FIGURE = 16, 5  # cells at either side of a bar


class TastePage(TrackPage):
    HINTS = (("enter", "play"), ("a", "file it where it fits"), ("A", "answer questions"))
    BINDINGS: ClassVar[list[BindingType]] = [bind("a", "accept")]

    def __init__(self, session: Session) -> None:
        self._better: dict[int, str] = {}
        now = Column("Is in", lambda track: track.path.rsplit("/", 2)[-2] + "/", 10, 2)
        fits = Column(
            "Fits", lambda t: f"{self._better[t.id]}/", 10, 2, style=lambda _: styled.BRAND
        )
        super().__init__(session, (TITLE, ARTIST, now, fits))
        self.facets, self.trust = Card().add_class("pane"), Card().add_class("pane")
        self.facets.border_title, self.trust.border_title = (
            "What you sort by",
            "How well it knows you",
        )

    def lists(self) -> ComposeResult:
        yield Horizontal(self.facets, self.trust)
        yield self.table

    async def reload(self) -> None:
        taste = await self.session.read(learning_reports.taste, self.library, self.session.view)
        waiting = prose("Nothing is learned yet. This fills in once your music is analysed.")
        self.facets.show(list(_bars(taste.facets, self.facets.size.width)) or [waiting])
        self.trust.show(_trust(taste, self.trust.size.width))
        self._better = {track.id: folder for track, folder in taste.misplaced}
        self.table.empty = "No filed track sounds out of place."
        self.entitle("May be misplaced", counted(len(self._better), "track"))
        self.list_tracks(list(self._better))

    def on_resize(self) -> None:
        start(self, self.reload, replacing="resize")

    def action_accept(self) -> None:
        if track := self.table.track:
            folder = self.library.absolute(self._better[track.id])
            start(self.screen, lambda: filing.file_in(self.session, [track], folder))


def _bars(shares: Mapping[str, float], width: int, full: float = 0.0) -> Iterator[Entry]:
    full = full or max(shares.values(), default=0.0) or 1.0
    for name, share in sorted(shares.items(), key=lambda item: -item[1]):
        bar = styled.bar(share / full, max(1, width - _NAME - _FIGURE), styled.BRAND)
        yield Entry(
            [(styled.fit(name, _NAME), styled.PLAIN), *bar, (f"{share:{_FIGURE}.0%}", styled.SOFT)]
        )


def _trust(taste: Taste, width: int) -> Iterator[Entry]:
    if taste.accuracy is None:
        yield prose("Accuracy can be measured once two of your folders hold a few artists each.")
    else:
        figure = (f"{taste.accuracy:.0%}", f"bold {styled.GOOD}")
        claim = " of first suggestions are right, on your own folders with whole artists held out."
        yield Entry([figure, (claim, styled.SOFT)], lines=4)
    if trusted := {name: trust for name, trust in taste.sources.items() if trust > 0}:
        yield BLANK
        yield prose("Trust in other evidence", styled.FAINT)
        yield from (prose(line, styled.FAINT) for line in credit_lines(trusted))
        yield from _bars(trusted, width, full=1.0)
