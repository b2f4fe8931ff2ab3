"""Printing results, for people or as JSON."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime

from rich.cells import cell_len, set_cell_size

from ..library import Library, Track
from ..library.wording import clock, printable
from .options import given

__all__ = ["printable"]

# Wider columns are cut, except for the last.
WIDEST = 40


def emit(value: object, lines: Callable[[], Iterable[str]]) -> None:
    """Print `value` as JSON if that was asked for, and otherwise the lines. Iterators are lists."""
    if given("json"):
        print(json.dumps(value, default=list))
    else:
        sys.stdout.writelines(f"{printable(line)}\n" for line in lines())


def tell(message: str, **value: object) -> None:
    """Print the one line that says what a command did."""
    emit({"message": message, **value}, lambda: [message])


def note(message: str) -> None:
    """Print something beside the result."""
    sys.stdout.flush()
    print(printable(message), file=sys.stderr)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    cells = [[printable("" if cell is None else str(cell)) for cell in row] for row in rows]
    if not cells:
        return
    cells.insert(0, list(heading))
    widths = [min(WIDEST, max(map(cell_len, column))) for column in zip(*cells, strict=True)]
    for *first, last in cells if any(heading) else cells[1:]:
        yield "  ".join([*map(_fitted, first, widths), last]).rstrip()


def _fitted(text: str, width: int) -> str:
    return (
        set_cell_size(text, width - 1) + "…"
        if cell_len(text) > width
        else set_cell_size(text, width)
    )


def timestamp(seconds: float | None) -> str | None:
    return (
        None
        if seconds is None
        else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
    )


def short(library: Library) -> Callable[[str], str]:
    """Return a function that makes paths relative to the root."""
    prefix = library.root.rstrip("/") + "/"
    return lambda path: path.removeprefix(prefix)


def track_json(track: Track) -> dict[str, object]:
    mood = track.mood
    return {
        "id": track.id,
        "path": track.path,
        "title": track.title,
        "artists": track.artists,
        "album": track.album,
        "year": track.year,
        "duration": track.duration and round(track.duration, 3),
        "bpm": track.bpm and round(track.bpm, 2),
        "key": track.key,
        "mood": mood and {"name": mood.name, "valence": mood.valence, "arousal": mood.arousal},
        "style": track.words,
        "plays": track.plays,
        "last_played": timestamp(track.last_played),
        "state": track.state,
        "error": track.error,
    }


def track_table(library: Library, tracks: Iterable[Track]) -> Iterator[str]:
    relative = short(library)

    def row(t: Track) -> tuple[object, ...]:
        remark = f"  ({t.error or t.state})" if t.state != "analysed" else ""
        tempo, mood = t.bpm and round(t.bpm), t.mood and t.mood.name
        return (
            t.id,
            t.artist,
            t.title,
            clock(t.duration),
            tempo,
            t.key,
            mood,
            relative(t.path) + remark,
        )

    return table(("id", "artist", "title", "time", "bpm", "key", "mood", "path"), map(row, tracks))
