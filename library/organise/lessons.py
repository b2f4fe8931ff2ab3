"""The lessons in force, and taking them back."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...storage.derived import views
from ...storage.errors import TunetreeError
from ...storage.scanned import folders
from ...storage.user_data import lessons
from .. import engine_requests
from ..library import Library
from .effect_wording import effect_in_words


@dataclass(frozen=True)
class Lesson:
    id: int
    kind: str
    given_by: str
    view: str
    at: float
    tracks: tuple[int, ...]
    origin: str | None  # the absolute folders that held a move's files before and after
    destination: str | None
    subject: str | None  # the group of a placement, a mood, a new name, or "more" or "less"
    effect: str
    brief_effect: str  # without constraints and weights
    overruled: bool


def _shown(library: Library, stored: Sequence[lessons.Lesson]) -> list[Lesson]:
    names = {view.id: view.name for view in views.every(library.db)}
    paths = folders.paths(
        library.db, {own.folder for own in stored if own.kind == "place" and own.folder}
    )

    def absolute(path: str | None) -> str | None:
        return None if path is None else library.absolute(path)

    def subject(own: lessons.Lesson) -> str | None:
        if own.kind == "place":
            return "/".join(filter(None, (paths.get(own.folder or 0), *own.names)))
        return None if own.kind == "move" else own.value

    return [
        Lesson(
            own.id,
            own.kind,
            own.given_by,
            names[own.view],
            own.at,
            own.tracks,
            absolute(own.origin),
            absolute(own.destination),
            subject(own),
            effect_in_words(own),
            effect_in_words(own, brief=True),
            bool(own.overruled),
        )
        for own in stored
    ]


def in_force(library: Library) -> list[Lesson]:
    """Return the lessons in force, oldest first."""
    with library.db.reading():
        return _shown(library, lessons.in_force(library.db))


def newest(library: Library) -> Lesson | None:
    """Return the last lesson that was given, if it is in force."""
    with library.db.reading():
        return next(iter(_shown(library, lessons.newest(library.db))), None)


def by_ids(library: Library, ids: Iterable[int]) -> list[Lesson]:
    return _shown(library, _stored(library, list(ids)))


def _stored(library: Library, ids: list[int]) -> list[lessons.Lesson]:
    found = lessons.by_ids(library.db, ids)
    if unknown := set(ids) - {lesson.id for lesson in found}:
        raise TunetreeError(f"lesson {min(unknown)} is not in force; see `tunetree lessons`")
    return found


def forget(library: Library, ids: Iterable[int]) -> list[Lesson]:
    """Retract lessons, all or none. No file moves."""
    db = library.db
    with db.writing():
        stored = _stored(library, list(ids))
        for lesson in stored:
            for own in (lesson, *lessons.implied_by(db, lesson)):
                lessons.retract(db, own, time.time())
    engine_requests.wait_for(library, "update")
    return _shown(library, stored)


def describe(library: Library, lesson: Lesson) -> str:
    """Say in one line what a lesson is about."""
    labels = [track.label for track in library.tracks(lesson.tracks[:3])]
    labels += ["a purged track"] * (3 - len(labels))
    some = labels[0] if len(lesson.tracks) == 1 else f"{len(lesson.tracks)} tracks"
    origin, destination = (
        (path or "").removeprefix(library.root).strip("/") or "the root"
        for path in (lesson.origin, lesson.destination)
    )
    return {
        "move": f"{some}: {origin} → {destination}" + " (a copy)" * (lesson.given_by == "copy"),
        "closer": f"{labels[0]} is closer to {labels[1]} than to {labels[2]}",
        "together": f"{labels[0]} belongs with {labels[1]}",
        "apart": f"{labels[0]} does not belong with {labels[1]}",
        "place": f"{some} placed in {lesson.subject}",
        "mood": f"{some}: mood is {lesson.subject}",
        "rename": f"a group is named {lesson.subject}",
        "feedback": f"near {labels[0]}, {lesson.subject} like {labels[1]}",
    }[lesson.kind]
