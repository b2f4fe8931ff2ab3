"""Listing the lessons in force, wording them, and forgetting them."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...storage.derived import tree_snapshots, views
from ...storage.errors import TunetreeError
from ...storage.scanned import folders
from ...storage.user_data import crate_lessons, lessons
from .. import engine_requests
from ..library import Library
from .effect_wording import effect_in_words


@dataclass(frozen=True)
class Lesson:
    """A lesson as front ends show it, with absolute paths and with its effect in words."""

    id: int
    kind: str
    given_by: str
    view: str
    at: float  # when it was given, in seconds since the epoch
    tracks: tuple[int, ...]
    origin: str | None  # the absolute folders that held a move's files before and after
    destination: str | None
    subject: str | None  # the group of a placement, a mood, a group's name, or "more" or "less"
    effect: str
    followers: int  # how many other tracks are known to have followed it
    overruled: bool  # the folders or a newer lesson contradict it
    reshaping: str | None  # in words, what a renaming, merge, split or regrouping did


def _reshaping_in_words(lesson: lessons.Lesson) -> str | None:
    group, other = lesson.origin, lesson.destination
    return {
        "rename": f"{group or 'a group'} renamed to {lesson.value}",
        "merge": f"{group} merged with {other}",
        "split": f"{group} split into {other}",
        "regroup": f"{group} moved under {other}" if other else f"{group} moved to the top",
    }.get(lesson.kind)


def _for_display(library: Library, stored: Sequence[lessons.Lesson]) -> list[Lesson]:
    names = {view.id: view.name for view in views.every(library.db)}
    paths = folders.paths(library.db, {lesson.folder for lesson in stored if lesson.folder})

    def absolute(lesson: lessons.Lesson, path: str | None) -> str | None:
        return library.absolute(path or "") if lesson.kind == "move" else None

    def group(lesson: lessons.Lesson) -> str:
        return "/".join(filter(None, (paths.get(lesson.folder or 0), *lesson.names)))

    def subject(lesson: lessons.Lesson) -> str | None:
        if lesson.kind == "place":
            return group(lesson)
        return None if lesson.kind == "move" else lesson.value

    return [
        Lesson(
            lesson.id,
            lesson.kind,
            lesson.given_by,
            names[lesson.view],
            lesson.at,
            lesson.tracks,
            absolute(lesson, lesson.origin),
            absolute(lesson, lesson.destination),
            subject(lesson),
            effect_in_words(lesson, group(lesson)),
            (lesson.effect and lesson.effect.followers) or 0,
            bool(lesson.overruled),
            _reshaping_in_words(lesson),
        )
        for lesson in stored
    ]


def in_force(library: Library) -> list[Lesson]:
    """Return the lessons in force, oldest first."""
    with library.db.reading():
        return _for_display(library, lessons.in_force(library.db))


def newest(library: Library) -> Lesson | None:
    """Return the last lesson that was given, if it is in force."""
    with library.db.reading():
        return next(iter(_for_display(library, lessons.newest(library.db))), None)


def move_ids(library: Library) -> set[int]:
    """Return the ids of the lessons in force that moving or copying files gave."""
    return {lesson.id for lesson in lessons.of_view(library.db, views.LEARNED, ["move"])}


def by_ids(library: Library, ids: Iterable[int]) -> list[Lesson]:
    """Return these lessons, or raise `TunetreeError` if one of them is not in force."""
    return _for_display(library, _require_in_force(library, list(ids)))


def once_applied(library: Library, lesson_id: int) -> Lesson:
    """Return a stored lesson once the engine has applied it and recorded its effect."""
    engine_requests.wait_for(library, "update")
    return by_ids(library, [lesson_id])[0]


def _require_in_force(library: Library, ids: list[int]) -> list[lessons.Lesson]:
    stored = lessons.by_ids(library.db, ids)
    if unknown := set(ids) - {lesson.id for lesson in stored}:
        raise TunetreeError(f"lesson {min(unknown)} is not in force; see `tunetree lessons`")
    return stored


def forget(library: Library, ids: Iterable[int]) -> list[Lesson]:
    """Retract these lessons and return them. No file moves.

    If one of them is not in force, `TunetreeError` is raised and none is retracted.
    """
    db = library.db
    with db.writing():
        stored = _require_in_force(library, list(ids))
        for lesson in stored:
            for retracted in (lesson, *lessons.implied_by(db, lesson)):
                lessons.retract(db, retracted, time.time())
            tree_snapshots.mark_retracted(db, lesson.id)
    engine_requests.wait_for(library, "update")
    return _for_display(library, stored)


def describe(library: Library, lesson: Lesson) -> str:
    """Say in one line what a lesson is about."""
    if lesson.reshaping:
        return lesson.reshaping
    labels = [track.label for track in library.tracks(lesson.tracks[:3])]
    labels += ["a purged track"] * (3 - len(labels))
    tracks_label = labels[0] if len(lesson.tracks) == 1 else f"{len(lesson.tracks):,} tracks"
    origin, destination = (
        (path or "").removeprefix(library.root).strip("/") or "the music folder"
        for path in (lesson.origin, lesson.destination)
    )
    program = crate_lessons.PROGRAMS.get(lesson.given_by)
    return {
        "move": f"{tracks_label}: {origin} → {destination}"
        + (" (a copy)" if lesson.given_by == "copy" else ""),
        "closer": f"{labels[0]} is closer to {labels[1]} than to {labels[2]}",
        "together": f"{labels[0]} belongs with {labels[1]}",
        "apart": f"{labels[0]} does not belong with {labels[1]}",
        "place": f"{tracks_label} placed in {lesson.subject}"
        + (f" (a crate of {program})" if program else ""),
        "mood": f"{tracks_label}: mood is {lesson.subject}",
        "feedback": f"tracks similar to {labels[0]} should be {lesson.subject} like {labels[1]}",
    }[lesson.kind]
