"""Printing results, for people or as JSON."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from itertools import islice

from rich.cells import cell_len, set_cell_size

from ..conventions.progress import doing
from ..library import Library, Track, settings
from ..library.status import status
from ..library.wording import format_duration, format_key, printable
from .options import shared_option

# Every column but the last is cut to this many terminal cells, so that one long title does no harm.
MAX_COLUMN_WIDTH = 40
# A long list is encoded so many items at a time, which is quicker than one by one or all at once.
_JSON_BATCH = 100
_ENCODER = json.JSONEncoder(default=list, check_circular=False)


@doing("preparing the output")
def print_result(value: object, lines: Callable[[], Iterable[str]]) -> None:
    """Print `value` as JSON if `--json` was given, and otherwise the text that `lines` returns.

    An iterator in `value` is written as a JSON list.
    """
    if shared_option("json"):
        print(_to_json(value))
    else:
        sys.stdout.writelines(f"{printable(line)}\n" for line in lines())


def _to_json(value: object) -> str:
    """Encode a value. An iterator's items are encoded in batches, so that each is soon freed."""
    if not isinstance(value, Iterator):
        return _ENCODER.encode(value)
    batches = iter(lambda: list(islice(value, _JSON_BATCH)), [])
    return f"[{', '.join(_ENCODER.encode(batch)[1:-1] for batch in batches)}]"


def print_message(message: str, **value: object) -> None:
    """Print a line that says what a command did. With `--json`, `value` gives further keys."""
    print_result({"message": message, **value}, lambda: [message])


def print_remark(message: str) -> None:
    """Print a remark to standard error, after any results that are still buffered."""
    sys.stdout.flush()
    print(printable(message), file=sys.stderr)


def empty_library_remark(library: Library) -> str:
    """Return what to tell the user when a listing is empty because the library is."""
    if status(library).missing:
        return f"every track of {library.root} is missing; see `tunetree status`"
    return f"no track of {library.root} is known yet; run `tunetree scan`"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield the lines of a table with aligned columns. An all-empty heading is left out."""
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    if not cells:
        return
    cells.insert(0, list(heading))
    *first_columns, last_column = zip(*cells, strict=True)
    aligned = zip(*map(_aligned, first_columns), last_column, strict=True)
    for row in islice(aligned, 0 if any(heading) else 1, None):
        yield "  ".join(row).rstrip()


def _aligned(column: Sequence[str]) -> Iterator[str]:
    """Return the texts of a column, padded or cut to one width. Each is measured only once."""
    lengths = {text: cell_len(text) for text in set(column)}
    width = min(MAX_COLUMN_WIDTH, max(lengths.values()))
    fitted = {
        text: set_cell_size(text, width - 1) + "…"
        if cells > width
        else text + " " * (width - cells)
        for text, cells in lengths.items()
    }
    return map(fitted.__getitem__, column)


def percentages(shares: Mapping[str, float]) -> str:
    """Return named shares as text such as "timbre 60%, rhythm 40%", largest first."""
    return ", ".join(
        f"{name} {shares[name]:.0%}" for name in sorted(shares, key=lambda n: -shares[n])
    )


def timestamp(seconds: float | None) -> str | None:
    """Return seconds since the epoch as an ISO 8601 time in UTC."""
    return None if seconds is None else _iso_time(int(seconds))


@lru_cache(maxsize=4096)  # One scan adds many tracks in the same second.
def _iso_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def path_shortener(library: Library) -> Callable[[str], str]:
    """Return a function that makes paths relative to the root."""
    prefix = library.root.rstrip("/") + "/"
    return lambda path: path.removeprefix(prefix)


def track_json(track: Track) -> dict[str, object]:
    """Return a track as the JSON object that every command uses."""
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
        "rating": track.rating,
        "added": timestamp(track.added),
        "state": track.state,
        "error": track.error,
    }


def track_table(library: Library, tracks: Iterable[Track]) -> Iterator[str]:
    """Return the lines of the table in which commands list tracks."""
    relative = path_shortener(library)
    key_name = cache(partial(format_key, notation=settings.load().key_notation))

    def row(t: Track) -> tuple[object, ...]:
        remark = f"  ({t.error or t.state})" if t.state != "analysed" else ""
        tempo, mood = t.bpm and round(t.bpm), t.mood and t.mood.name
        return (
            t.id,
            t.artist,
            t.title,
            format_duration(t.duration),
            tempo,
            key_name(t.key),
            mood,
            relative(t.path) + remark,
        )

    return table(("id", "artist", "title", "time", "bpm", "key", "mood", "path"), map(row, tracks))
