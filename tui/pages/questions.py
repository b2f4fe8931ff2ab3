"""Teaching by ear: which two of three tracks belong together?"""

import itertools
import random
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType

from ...library import Track
from ...library.organise import teaching
from .. import styled
from ..actions import playback
from ..actions.teaching import teach
from ..dialogs import Option, Options
from ..session import Selection, Session
from ..threads import latest, start
from ..type_ahead import bind
from ..widgets.card import BLANK, Card, Entry, prose
from ..widgets.row_list import Chosen
from .base import Page

KEYS = "abc"
# Questions drawn at once. Each batch is chosen in the light of the answers before it.
BATCH = 5


class QuestionsPage(Page):
    HINTS = (("a b c", "listen"), ("enter", "answer"), ("right", "skip"), ("u", "undo"))
    BINDINGS: ClassVar[list[BindingType]] = [
        *(bind(key, f"listen({index})") for index, key in enumerate(KEYS)),
        bind("right,l", "skip"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.card, self.answers = Card(id="question").add_class("pane"), Options()
        self.card.border_title, self.answers.border_title = "Listen", "Which two belong together?"
        self._triples: list[list[Track]] = []
        self._asked: set[frozenset[int]] = set()

    def compose(self) -> ComposeResult:
        yield self.card
        yield self.answers

    async def load(self) -> None:
        self._ask()

    @latest
    async def _ask(self) -> None:
        if not self._triples:
            self._pose("Choosing the question that would teach most…")
            self._triples = await self._draw()
        self._pose("There is nothing to ask yet. Come back when more music is analysed.")

    async def _draw(self) -> list[list[Track]]:
        session, seed = self.session, random.getrandbits(31)
        if not await session.comparable():
            return []
        drawn = await session.think(
            teaching.questions, self.library, BATCH, view=session.view, seed=seed
        )
        return [own for own in drawn if frozenset(t.id for t in own) not in self._asked]

    def _pose(self, otherwise: str) -> None:
        triple = self._triples[0] if self._triples else []
        entries = [BLANK]
        for key, track in zip(KEYS, triple, strict=False):
            credit = "    " + " · ".join(filter(None, (track.artist, track.album)))
            entries += [Entry([(track.title, styled.STRONG)], (f" {key}  ", styled.KEY))]
            entries += [prose(credit, lines=1), BLANK]
        self.card.show(entries)
        pairs = itertools.combinations(range(len(triple)), 2)
        self.answers.empty = otherwise
        self.answers.show(
            [
                Option(
                    f"{one}{two}{3 - one - two}",
                    f"{KEYS[one]} and {KEYS[two]}    {triple[one].title}  +  {triple[two].title}",
                )
                for one, two in pairs
            ],
            0,
        )

    def action_listen(self, index: int) -> None:
        if self._triples:
            track = self._triples[0][index]
            start(self, lambda: playback.play(self.session, Selection(track.label, [track.id])))

    def action_skip(self) -> None:
        if self._triples:
            self._asked.add(frozenset(track.id for track in self._triples.pop(0)))
            self._ask()

    @on(Chosen)
    def _answer(self) -> None:
        if self._triples and (option := self.answers.current):
            session, tracks = self.session, [self._triples[0][int(n)] for n in option.value]
            start(
                self.screen,
                lambda: teach(
                    session, lambda: teaching.answer(self.library, "closer", tracks, session.view)
                ),
            )
            self.action_skip()
