"""The page that lists the lessons in force, shows the effect of each and can forget one."""

from collections.abc import Hashable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType

from ...library.organise import lessons
from ...library.organise.lessons import Lesson
from ...library.wording import counted, format_time
from .. import styled
from ..actions import playback
from ..dialogs import Menu
from ..session import Selection, Session
from ..styled import Span
from ..threads import start_job
from ..type_ahead import bind
from ..widgets.card import Card, labelled, prose
from ..widgets.row_list import CursorMoved, RowChosen, RowList
from .base import Page

# The kinds of lesson whose names would need the manual are shown under these.
_KINDS = {"place": "group", "closer": "answer", "feedback": "similar"}


class LessonList(RowList[Lesson]):
    """The list of lessons, each with its date, kind and description."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.library = session.library

    def identity(self, item: Lesson) -> Hashable:
        return item.id

    def format_row(self, item: Lesson, width: int) -> list[Span]:
        spans = [
            (f"{format_time(item.at)}  ", styled.FAINT),
            (
                "overruled " if item.overruled else f"{_KINDS.get(item.kind, item.kind):10}",
                styled.PRIMARY,
            ),
        ]
        text = styled.fit(lessons.describe(self.library, item), width - styled.cell_width(spans))
        return [*spans, (text, styled.FAINT if item.overruled else styled.PLAIN)]


class LessonsPage(Page):
    HINTS = (("delete", "take it back"), ("enter", "listen"), ("A", "answer questions"))
    BINDINGS: ClassVar[list[BindingType]] = [bind("delete,backspace,X", "forget")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lessons, self.effect = LessonList(session), Card(id="effect").add_class("pane")
        self.lessons.border_title = "Lessons: what you taught it"
        self.effect.border_title = "What it did"

    def compose(self) -> ComposeResult:
        yield self.lessons
        yield self.effect

    async def reload(self) -> None:
        in_force = await self.session.read(lessons.in_force, self.library)
        self.lessons.empty_text = (
            "No lessons yet. Each correction that you make is listed here, and can be taken back."
            " To make one, move a file between your folders, press m on a track, or press A."
        )
        self.lessons.border_subtitle = f"{counted(len(in_force), 'lesson')}, newest first"
        self.lessons.show(in_force[::-1])
        self._show_effect()

    @on(CursorMoved)
    def _show_effect(self) -> None:
        self.effect.display = bool(self.lessons.items)
        if lesson := self.lessons.current:
            self.effect.show(
                [
                    prose(lessons.describe(self.library, lesson), styled.STRONG, lines=2),
                    labelled("in view", 8, (lesson.view, styled.PLAIN)),
                    labelled("effect", 8, (lesson.effect, styled.PLAIN), lines=3),
                ]
            )

    def selection(self) -> Selection | None:
        lesson = self.lessons.current
        return Selection("the lesson's tracks", lesson.tracks) if lesson and lesson.tracks else None

    @on(RowChosen)
    def _preview(self) -> None:
        if selection := self.selection():
            start_job(self, lambda: playback.audition(self.session, selection))

    def action_forget(self) -> None:
        if lesson := self.lessons.current:
            self.session.start_asking(self.screen, lambda: self._forget(lesson))

    async def _forget(self, lesson: Lesson) -> None:
        session, what = self.session, lessons.describe(self.library, lesson)
        choices = {"Cancel": "", "Forget it": "u does not bring it back"}
        if await session.ask(Menu("Forget this lesson?", choices, what)) == "Forget it":
            await session.write(lessons.forget, self.library, [lesson.id])
            session.say(f"Forgot: {what}. No file moved.")
