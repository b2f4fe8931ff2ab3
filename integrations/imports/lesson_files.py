"""Lessons from a CSV file."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import fault_at, shown
from .csv_tables import Columns, Table

MAX_LESSONS_BYTES = 32 << 20  # about 150,000 lessons
_TRACKS_IN = {"together": 2, "apart": 2, "closer": 3}
_COLUMNS = Columns(
    {"lesson": ("lesson", "kind"), **{name: (name, f"track{name}") for name in "abc"}},
    required=[("lesson", "a", "b")],
)


@dataclass(frozen=True, slots=True)
class LessonRow:
    """`kind` is "together" or "apart", with two tracks, or "closer", with three."""

    line: int
    kind: str
    tracks: tuple[str, ...]


def read_lessons(path: Path) -> list[LessonRow]:
    lessons = []
    for line, (word, *tracks) in Table(path, _COLUMNS, MAX_LESSONS_BYTES):
        kind = word.casefold()
        if kind not in _TRACKS_IN:
            fault = f'"{shown(word, 40)}" is no lesson. Write together, apart or closer.'
            raise fault_at(path, line, fault)
        count = _TRACKS_IN[kind]
        if not all(tracks[:count]) or any(tracks[count:]):
            columns = "a and b, and c empty" if count == 2 else "a, b and c"
            raise fault_at(path, line, f'"{kind}" needs tracks in {columns}.')
        lessons.append(LessonRow(line, kind, tuple(tracks[:count])))
    return lessons
