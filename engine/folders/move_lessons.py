"""Turning the moves that show taste into lessons, one for each gesture."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...storage.database import Database
from ...storage.derived.views import LEARNED
from ...storage.scanned import files, folders
from ...storage.scanned.folders import Folder
from ...storage.user_data import lessons
from ...storage.user_data.lessons import Correction, Lesson
from ..paths import ancestors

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
    def changes_taste(self) -> bool:
        """Renaming, reshuffling a catalog and sorting an inbox leave the taste folders alone."""
        return _tastes(self.before) != _tastes(self.after) and not self._is_rename

    @property
    def shows_taste(self) -> bool:
        """Whether it is a lesson. Taggers move tracks into the catalog, so that is none."""
        to_inbox = not self.after or self.after[-1].role == "inbox"
        return self.changes_taste and (self.taste_folder is not None or to_inbox)

    @property
    def _is_rename(self) -> bool:
        """Whether only the names of its folders changed.

        When all of an artist's albums go into a new taste folder and the empty folder is deleted,
        it looks as if that folder had been renamed. Such a move is not a rename.
        """
        if _ids(self.before) != _ids(self.after):
            return False
        pairs = zip(self.before, self.after, strict=True)
        return not any(old.release and new.role == "taste" for old, new in pairs)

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


def _lesson(moves: Sequence[Move], given_by: str) -> Lesson:
    return Lesson(
        "move",
        given_by,
        LEARNED,
        moves[0].at,
        tuple(move.track for move in moves),
        origin=_common(_path(move.before) for move in moves),
        destination=_common(_path(move.after) for move in moves),
        folder=moves[0].taste_folder,
    )


def _returning(db: Database, moves: Sequence[Move]) -> dict[int, int]:
    """Return the tracks that go back to where a move took them from, each with that lesson."""
    arriving = {move.track: move for move in moves}
    earlier = lessons.corrections(db, arriving)
    taught = lessons.by_ids(db, {correction.lesson for correction in earlier})
    from_inbox = {lesson.id for lesson in taught if _is_in_inbox(db, lesson.origin or "")}
    return {
        correction.track: correction.lesson
        for correction in earlier
        if correction.came_from == _tastes(arriving[correction.track].after)
        # A move into the catalog is no way back to an inbox, though neither has a taste folder.
        and (arriving[correction.track].shows_taste or correction.lesson not in from_inbox)
    }


def _is_in_inbox(db: Database, path: str) -> bool:
    return not path or any(folder.role == "inbox" for folder in _chain(db, path))


def _chain(db: Database, path: str) -> list[Folder]:
    return list(folders.by_paths(db, ancestors(path)).values())


def learn_from_manual_moves(db: Database, moves: Iterable[Move], given_by: str = "move") -> None:
    """Record what the user's own moves or copies teach. Moving back retracts."""
    moves = [move for move in moves if move.changes_taste]
    if not moves:
        return
    files.set_guessed(db, (move.track for move in moves), False)
    returning = _returning(db, moves)
    gestures = defaultdict(list)
    for move in moves:
        if move.track in returning:
            lessons.move_back(db, returning[move.track], [move.track])
        elif move.shows_taste:
            gestures[move.at, move.taste_folder].append(move)
    for (at, folder), gesture in gestures.items():
        lesson = _lesson(gesture, given_by)
        came_from = [_tastes(move.before) for move in gesture]
        begun = lessons.gesture(db, given_by, folder, at - GESTURE_GAP_S, at + GESTURE_GAP_S)
        if begun is None:
            lessons.add(db, lesson, came_from)
            continue
        origin = _common([begun.origin or "", lesson.origin or ""])
        destination = _common([begun.destination or "", lesson.destination or ""])
        lesson = replace(lesson, origin=origin, destination=destination)
        lessons.extend(db, begun.id, lesson, came_from)


def learn_from_filing(db: Database, moves: Iterable[Move], filing: int) -> None:
    """Record one lesson for a filing that the user asked for."""
    moves = [move for move in moves if move.changes_taste]
    returning = list(_returning(db, moves))
    if moves := [move for move in moves if move.shows_taste or move.track in returning]:
        lesson = replace(_lesson(moves, "filing"), filing=filing)
        lesson_id = lessons.add(db, lesson, [_tastes(move.before) for move in moves])
        # These only supersede their earlier move, which so comes back if the filing is undone.
        lessons.withdraw(db, lesson_id, returning)


def reconsider(db: Database, corrections: Iterable[Correction]) -> None:
    """Correct the moves into folders that were taken for tastes, and have proved to be catalog.

    Such a move leads to the nearest taste folder above, and is no lesson if it came from there or
    there is none.
    """
    mistaken = {correction.track: correction for correction in corrections}
    redirected = defaultdict(list)
    for track, folder in folders.holding(db, mistaken).items():
        correction = mistaken[track]
        if folder.taste_id and _tastes(_chain(db, folder.path)) != correction.came_from:
            redirected[correction.lesson, folder.taste_id].append(correction)
    originals = {
        lesson.id: lesson for lesson in lessons.by_ids(db, (lesson for lesson, _ in redirected))
    }
    for track, correction in mistaken.items():
        lessons.move_back(db, correction.lesson, [track])
    for (lesson_id, taste), parts in redirected.items():
        lesson = replace(originals[lesson_id], tracks=tuple(p.track for p in parts), folder=taste)
        lessons.add(db, lesson, [part.came_from for part in parts])
