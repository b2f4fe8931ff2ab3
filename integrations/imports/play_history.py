"""Listening history: our own CSV, and the exports of Last.fm and ListenBrainz."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path

from ..entries import one_line
from ..errors import AmbiguousDateError, IntegrationError, fault_at, shown
from .csv_tables import Columns, Table
from .json_history import holds_json, read_listens
from .timestamps import AmbiguousTimeError, TimeReader, UnreadableTimeError

MAX_HISTORY_BYTES = 4 << 30  # three million plays in the wordiest format, ListenBrainz's

_LASTFM_HEADER = ["artist", "album", "title", "utc_time"]
_LASTFM_TIME = re.compile(r"\d\d \w{3} \d{4},? \d\d:\d\d")
_COLUMNS = Columns(
    {
        "time": (
            "uts",
            "timestamp",
            "time",
            "listenedat",
            "playedat",
            "utctime",
            "datetime",
            "date",
        ),
        "date": ("date",),
        "path": ("path", "file", "filepath", "filename"),
        "artist": ("artist", "artistname", "artists"),
        "title": ("title", "trackname", "tracktitle", "track", "song"),
        "user": ("user", "username", "listener"),
    },
    required=[("time", "path"), ("time", "artist", "title")],
    # The best known Last.fm exporter writes no header.
    implied=lambda row: _LASTFM_HEADER if len(row) == 4 and _LASTFM_TIME.match(row[3]) else None,
)
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d(?::\d\d)?\s*(?:[ap]m)?", re.IGNORECASE)

_Rows = Iterator[tuple[int, list[str]]]  # a line's number, and its time, path, artist, title, user


@dataclass(frozen=True, slots=True)
class Play:
    """`time` is in Unix seconds, and `user` is "" where the file names none.

    In JSON, which is often one long line, `line` counts the plays instead.
    """

    line: int
    time: float
    path: str | None
    artist: str | None
    title: str | None
    user: str


def read_plays(path: Path, *, day_first: bool | None = None) -> Iterator[Play]:
    """Yield the plays in a file, or in a ListenBrainz export's zip or folder.

    A fault raises IntegrationError when its row is reached, so import within one transaction.
    """
    rows, zone = _open(path)
    times = TimeReader(lambda: (row[0] for _, row in rows()), day_first, zone)
    for line, (time, file, artist, title, user) in rows():
        try:
            seconds = times.read(time)
        except UnreadableTimeError as error:
            kind = AmbiguousDateError if isinstance(error, AmbiguousTimeError) else IntegrationError
            raise kind(*fault_at(path, line, f'"{shown(time, 40)}" {error}').args) from None
        names = one_line(artist) or None, one_line(title) or None, one_line(user)
        yield Play(line, seconds, file or None, *names)


def _open(path: Path) -> tuple[Callable[[], _Rows], tzinfo | None]:
    """Return a way to go through the rows, and the zone of times that state none."""
    if holds_json(path):
        return lambda: read_listens(path, MAX_HISTORY_BYTES), UTC
    header = Table(path, _COLUMNS, MAX_HISTORY_BYTES).header
    in_utc = any("utc" in heading.casefold() for heading in header)
    return lambda: _table_rows(path), UTC if in_utc else None


def _table_rows(path: Path) -> _Rows:
    table = Table(path, _COLUMNS, MAX_HISTORY_BYTES)
    for line, (time, day, *track) in table:
        if day and (not time or _CLOCK_ALONE.fullmatch(time)):
            time = f"{day} {time}".strip()
        # Last.fm lists the track that is playing during the export, without a time.
        if time or "utc_time" not in table.header:
            yield line, [time, *track]
