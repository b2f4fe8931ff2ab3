"""Giving lessons without touching files. Each call returns once the views reflect it."""

import time
from collections.abc import Sequence
from pathlib import Path

from ...conventions.spelling import valid_unicode
from ...engine.groups import QUADRANTS, folder_of, named_key
from ...integrations.errors import fault_at
from ...storage.derived import groups, views
from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from ...storage.user_data import lessons
from ...storage.user_data.lessons import IMPLIED, Kind
from .. import engine_requests
from ..browse import browsing
from ..browse.hierarchies import Hierarchy, Node, hierarchy
from ..browse.similarity import require_features
from ..library import Library
from ..typed_paths import expand_home
from .lessons import Lesson, by_ids

__all__ = ["Kind"]

MAX_NAME = 200
MAX_GROUP_DEPTH = 16


def _taught(library: Library, lesson_id: int) -> Lesson:
    engine_requests.wait_for(library, "update")
    return by_ids(library, [lesson_id])[0]


def _teach(library: Library, lesson: lessons.Lesson) -> Lesson:
    with library.db.writing():
        lesson_id = lessons.add(library.db, lesson)
    return _taught(library, lesson_id)


def _distinct(tracks: Sequence[Track]) -> tuple[int, ...]:
    ids = tuple(require_features(tracks))
    if len(set(ids)) < len(ids):
        raise TunetreeError("a lesson names the same track twice; give different tracks")
    return ids


def answer(library: Library, kind: Kind, tracks: Sequence[Track], view: str = "learned") -> Lesson:
    """Teach `closer` (A is closer to B than to C), `together` or `apart`."""
    view_id = _ready(library, view)
    return _teach(library, lessons.Lesson(kind, "answer", view_id, time.time(), _distinct(tracks)))


def feedback(
    library: Library, seed: Track, other: Track, *, more: bool, view: str = "learned"
) -> Lesson:
    """Say that the list of tracks like `seed` should have more, or less, like `other`."""
    tracks, value = _distinct([seed, other]), "more" if more else "less"
    lesson = lessons.Lesson(
        "feedback", "answer", _ready(library, view), time.time(), tracks, value=value
    )
    return _teach(library, lesson)


def correct_mood(library: Library, tracks: Sequence[Track], mood: str) -> Lesson:
    if mood not in QUADRANTS:
        raise TunetreeError(f"`{mood}` is no mood; use {', '.join(QUADRANTS)}")
    _ready(library, "learned")
    lesson = lessons.Lesson(
        "mood", "answer", views.MOOD, time.time(), _distinct(tracks), value=mood
    )
    return _teach(library, lesson)


def _ready(library: Library, view: str) -> int:
    """Return the id of a learned view, which has a model with which to apply a lesson."""
    engine_requests.stored_model(library, view)
    return library.view(view).id


def _name(text: str) -> str:
    name = " ".join(valid_unicode(text).split())
    if not name.strip(".") or len(name) > MAX_NAME or not name.isprintable():
        raise TunetreeError(f"a group's name needs 1 to {MAX_NAME} printable characters")
    return name


def _address(node: Node) -> tuple[int | None, tuple[str, ...]]:
    """Return the taste folder at or above a group, and the named groups from there down to it."""
    folder = None
    names: list[str] = []
    for step in node.way():
        if step.folder:
            folder, names = folder_of(str(step.key)), []
        elif step.key:
            names.append(step.name)
    return folder, tuple(names)


def _add_name(
    library: Library, tree: Hierarchy, node: Node, name: str, source: str, at: float
) -> int:
    """Name a group. One that formed by sound becomes the user's own, with its tracks."""
    folder, names = _address(node)
    tracks: tuple[int, ...] = ()
    if node.key is None:
        names = (*names, name)
        tracks = tuple(browsing.find(library, within=(tree, node)))
    lesson = lessons.Lesson(
        "rename", source, tree.view, at, tracks, folder=folder, names=names, value=name
    )
    lesson_id = lessons.add(library.db, lesson)
    if node.key is None:
        groups.set_key(library.db, tree.view, node.id, named_key(lesson_id, len(names) - 1))
    return lesson_id


def rename(library: Library, group: str | int, name: str, view: str = "learned") -> Lesson:
    """Give a group a name that stays. No folder is renamed."""
    _ready(library, view)
    name = _name(name)
    with library.db.writing():
        tree = hierarchy(library, view)
        node = tree.require(group)
        if node.parent is None:
            raise TunetreeError("the whole view cannot be renamed; choose a group in it")
        above = next((step for step in reversed(node.parent.way()) if step.key), tree.root)
        if (other := above.child(name)) and other is not node and other.key:
            raise TunetreeError(f"a group beside it is already called `{name}`; choose another")
        lesson_id = _add_name(library, tree, node, name, "answer", time.time())
    return _taught(library, lesson_id)


def place(
    library: Library, tracks: Sequence[Track], group: str | int, view: str = "learned"
) -> Lesson:
    """Put tracks in a group, given by its id or its path. What is missing of a path is created."""
    ids = tuple(track.id for track in tracks if track.state != "missing")
    if not ids:
        raise TunetreeError("there is no track to place; check the query with `tunetree tracks`")
    _ready(library, view)
    with library.db.writing():
        tree, now = hierarchy(library, view), time.time()
        node, missing = _resolve(library, tree, group)
        folder, names = _address(node)
        if node.parent and node.key is None:
            _add_name(library, tree, node, node.name, IMPLIED, now)
            names = (*names, node.name)
        lesson = lessons.Lesson(
            "place", "answer", tree.view, now, ids, folder=folder, names=(*names, *missing)
        )
        lesson_id = lessons.add(library.db, lesson)
    return _taught(library, lesson_id)


def _resolve(library: Library, tree: Hierarchy, group: str | int) -> tuple[Node, list[str]]:
    """Return the deepest group that exists on a path, and the names that are missing below it."""
    node = tree.find(group)
    if node is None and isinstance(group, str) and group.startswith("~/"):
        group = expand_home(group)
        if not group.startswith(f"{library.root}/"):
            raise TunetreeError(f"{group} is outside {library.root}; give a path such as Dance/80s")
    missing = []
    if node is None and isinstance(group, str):
        node = tree.root
        missing = [
            _name(part)
            for part in group.removeprefix(f"{library.root}/").split("/")
            if part.strip()
        ]
        while missing and (child := node.child(missing[0])):
            node, missing = child, missing[1:]
    if node is None or not (node.parent or missing) or len(missing) > MAX_GROUP_DEPTH:
        raise TunetreeError(f"`{group}` names no group; give a path such as Dance/80s")
    return node, missing


def read_lessons(library: Library, path: Path, view: str) -> list[lessons.Lesson]:
    """Return the lessons in a CSV file, which is refused whole if any row is wrong."""
    from ...integrations.imports import read_lessons

    view_id, now, found = library.learned_view(view).id, time.time(), []
    for row in read_lessons(path):
        try:
            tracks = _distinct([library.track(name, typed=False) for name in row.tracks])
        except TunetreeError as error:
            raise fault_at(path, row.line, str(error)) from error
        kind: Kind = row.kind  # type: ignore[assignment]
        found.append(lessons.Lesson(kind, "file", view_id, now, tracks))
    return found


def teach_from(library: Library, path: Path, view: str = "learned") -> tuple[int, int]:
    """Store a file's lessons. Return how many were new, and how many it holds."""
    db, given, added = library.db, read_lessons(library, path, view), 0
    with db.writing():
        view_id = library.view(view).id
        known = {
            _gist(own) for own in lessons.of_view(db, view_id, ["closer", "together", "apart"])
        }
        for lesson in given:
            if _gist(lesson) not in known:
                known.add(_gist(lesson))
                lessons.add(db, lesson)
                added += 1
    engine_requests.wait_for(library, "relearn")
    return added, len(given)


def _gist(lesson: lessons.Lesson) -> tuple[object, ...]:
    return lesson.kind, frozenset(lesson.tracks[:2]), lesson.tracks[2:]


def questions(
    library: Library, count: int, *, view: str = "learned", seed: int = 0
) -> list[list[Track]]:
    """Return triples for which "which two belong together?" would teach most, best first."""
    from ...engine.reports import best_questions

    stored_model = engine_requests.stored_model(library, view)
    triples = best_questions(library.db, library.view(view), stored_model, count, seed)
    return [library.tracks(triple) for triple in triples]
