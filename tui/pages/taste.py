"""The taste page, which shows facet weights, accuracy and tracks that may be in a wrong folder."""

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
from ..threads import start_job
from ..type_ahead import bind
from ..widgets.card import BLANK, Card, Entry, prose
from ..widgets.track_columns import ARTIST, TITLE, Column
from .base import TrackPage

_NAME_WIDTH, _PERCENT_WIDTH = 19, 5  # the cells to the left and right of a bar
# The facets and sources of evidence whose names would need the manual are shown under these.
_PLAIN_NAMES = {
    "timbre": "tone colour",
    "dynamics": "loud and soft",
    "wavelet texture": "fine texture",
    "paper": "basic sound",
    "listening": "your listening",
    "personnel": "shared musicians",
    "genre": "genre tags",
    "sittings": "played together",
}


class TastePage(TrackPage):
    HINTS = (("enter", "play"), ("a", "file it where it fits"), ("A", "answer questions"))
    BINDINGS: ClassVar[list[BindingType]] = [bind("a", "accept")]

    def __init__(self, session: Session) -> None:
        self._better_folders: dict[int, str] = {}
        current_folder = Column("Is in", lambda track: track.file.rsplit("/", 2)[-2] + "/", 10, 2)
        better_folder = Column(
            "Fits",
            lambda t: f"{self._better_folders[t.id]}/",
            10,
            2,
            style=lambda _: styled.PRIMARY,
            is_path=True,
        )
        super().__init__(session, (TITLE, ARTIST, current_folder, better_folder))
        self.facets, self.accuracy = Card().add_class("pane"), Card().add_class("pane")
        self.facets.border_title = "What you sort by"
        self.accuracy.border_title = "How well it knows you"

    def lists(self) -> ComposeResult:
        yield Horizontal(self.facets, self.accuracy)
        yield self.table

    async def reload(self) -> None:
        taste = await self.session.read(learning_reports.taste, self.library, self.session.view)
        placeholder = prose("Nothing is learned yet. This fills in once your music is analysed.")
        self.facets.show(list(_bars(taste.facets, self.facets.size.width)) or [placeholder])
        self.accuracy.show(_accuracy_and_trust(taste, self.accuracy.size.width))
        self._better_folders = {track.id: folder for track, folder in taste.misplaced}
        self.table.empty_text = "No track sounds out of place in its folder."
        self.set_titles(
            "Tracks that may be in the wrong folder", counted(len(self._better_folders), "track")
        )
        self.list_tracks(list(self._better_folders))

    def on_resize(self) -> None:
        start_job(self, self.reload, replacing="resize")

    def action_accept(self) -> None:
        """File the track under the cursor in the folder that fits it better."""
        if track := self.table.track:
            folder = self.library.absolute(self._better_folders[track.id])
            start_job(self.screen, lambda: filing.file_in(self.session, [track], folder))


def _bars(shares: Mapping[str, float], width: int, full_scale: float = 0.0) -> Iterator[Entry]:
    """Yield a labelled bar for each share, largest first.

    A bar is full at `full_scale`, which by default is the largest share.
    """
    full_scale = full_scale or max(shares.values(), default=0.0) or 1.0
    for name, share in sorted(shares.items(), key=lambda item: -item[1]):
        bar = styled.bar(
            share / full_scale, max(1, width - _NAME_WIDTH - _PERCENT_WIDTH), styled.PRIMARY
        )
        yield Entry(
            [
                (styled.fit(_PLAIN_NAMES.get(name, name), _NAME_WIDTH), styled.PLAIN),
                *bar,
                (f"{share:{_PERCENT_WIDTH}.0%}", styled.MUTED),
            ]
        )


def _accuracy_and_trust(taste: Taste, width: int) -> Iterator[Entry]:
    """Yield the accuracy of suggestions, then a bar for each trusted source of evidence."""
    if taste.accuracy is None:
        yield prose(
            "This can be tested once you have two folders of your own with a few artists each."
        )
    else:
        figure = (f"{taste.accuracy:.0%}", f"bold {styled.SUCCESS}")
        claim = " of first suggestions are right, in a test on your folders with artists new to it."
        yield Entry([figure, (claim, styled.MUTED)], lines=4)
    if trusted := {name: trust for name, trust in taste.sources.items() if trust > 0}:
        yield BLANK
        yield prose("Besides the sound, it trusts", styled.FAINT)
        yield from (prose(line, styled.FAINT) for line in credit_lines(trusted))
        yield from _bars(trusted, width, full_scale=1.0)
