"""Turning the moves that show taste into lessons, one for each gesture."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..storage import files, lessons
from ..storage.database import Database
from ..storage.folders import Folder
from ..storage.lessons import Lesson
from ..storage.views import LEARNED
from .walk import ancestors

# Moves into one folder that follow each other this closely are one gesture.
GESTURE_GAP_S = 2.0


@dataclass(frozen=True)
class Move:
    """A track's way from one chain of folders to another, each with the roles that it had then."""

    track: int
    before: Sequence[Folder]
    after: Sequence[Folder]
    at: float

    @property
    def shows_taste(self) -> bool:
        """Renaming, reshuffling a catalog and sorting an inbox leave the taste folders alone."""
        renamed = _ids(self.before) == _ids(self.after)
        return not renamed and _tastes(self.before) != _tastes(self.after)

    @property
    def taste_folder(self) -> int | None:
        return self.after[-1].taste_id if self.after else None


def _ids(chain: Sequence[Folder]) -> list[int]:
    return [folder.id for folder in chain]


def _tastes(chain: Sequence[Folder]) -> tuple[int, ...]:
    filed = bool(chain) and chain[-1].taste_id is not None
    return tuple(folder.id for folder in chain if filed and folder.role == "taste")


def _common(paths: Iterable[str]) -> str:
    """Return the deepest folder that holds all of these, or if none does, the commonest."""
    counts = Counter(paths)
    shared = set.intersection(*(set(ancestors(path)) for path in counts))
    return max(shared, key=len) if shared else counts.most_common(1)[0][0]


def _path(chain: Sequence[Folder]) -> str:
    return chain[-1].path if chain else ""


def _lesson(moves: Sequence[Move], source: str) -> Lesson:
    return Lesson(
        "move",
        source,
        LEARNED,
        moves[0].at,
        tuple(move.track for move in moves),
        origin=_common(_path(move.before) for move in moves),
        destination=_common(_path(move.after) for move in moves),
        folder=moves[0].taste_folder,
    )


def _returning(db: Database, moves: Sequence[Move]) -> dict[int, int]:
    """Return the tracks that go back to where a move took them from, each with that lesson."""
    arriving = {move.track: _tastes(move.after) for move in moves}
    earlier = lessons.corrections(db, arriving)
    return {own.track: own.lesson for own in earlier if own.came_from == arriving[own.track]}


def learn_from_hand(db: Database, moves: Iterable[Move], source: str = "move") -> None:
    """Record what the user's own moves or copies teach. Moving back retracts."""
    moves = [move for move in moves if move.shows_taste]
    if not moves:
        return
    files.set_guessed(db, (move.track for move in moves), False)
    returning = _returning(db, moves)
    gestures = defaultdict(list)
    for move in moves:
        if move.track in returning:
            lessons.move_back(db, returning[move.track], [move.track])
        else:
            gestures[move.at, move.taste_folder].append(move)
    for (at, folder), gesture in gestures.items():
        lesson = _lesson(gesture, source)
        came_from = [_tastes(move.before) for move in gesture]
        begun = lessons.gesture(db, source, folder, at - GESTURE_GAP_S, at + GESTURE_GAP_S)
        if begun is None:
            lessons.add(db, lesson, came_from)
            continue
        origin = _common([begun.origin or "", lesson.origin or ""])
        destination = _common([begun.destination or "", lesson.destination or ""])
        lesson = replace(lesson, origin=origin, destination=destination)
        lessons.extend(db, begun.id, lesson, came_from)


def learn_from_filing(db: Database, moves: Iterable[Move], filing: int) -> None:
    """Record one lesson for a filing that the user asked for."""
    if moves := [move for move in moves if move.shows_taste]:
        returning = list(_returning(db, moves))
        lesson = replace(_lesson(moves, "filing"), filing=filing)
        lesson_id = lessons.add(db, lesson, [_tastes(move.before) for move in moves])
        # These only supersede their earlier move, which so comes back if the filing is undone.
        lessons.withdraw(db, lesson_id, returning)
