"""Reading a listening history: tunetree's CSV format, or an export of Last.fm or ListenBrainz."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from ..entries import one_line
from ..errors import error_at_line, printable
from ..files import LineDecoder
from .csv_tables import Columns, Table
from .json_history import holds_json, read_listens
from .timestamps import TimeReader, UnreadableTimeError, join_cells

# This is enough for three million plays in ListenBrainz's format, which is the most verbose.
MAX_HISTORY_BYTES = 4 << 30
# A play may lie this far in the future, since its time may have been read in another zone.
_MAX_AHEAD = timedelta(days=2)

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
    # The best known Last.fm exporter writes no header. A spreadsheet may add empty cells.
    implied=lambda row: _LASTFM_HEADER if _is_lastfm_row(row) else None,
)

# Each row is a line number and the cells time, path, artist, title and user.
_Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True, slots=True)
class Play:
    """One play of a track, which is named by its path or by its artist and title.

    `time` is in Unix seconds, and `user` is "" if the file names none. `line` is the line number in
    a CSV file. In JSON, which is often one long line, it is the play's position.
    """

    line: int
    time: float
    path: str | None
    artist: str | None
    title: str | None
    user: str


def read_plays(
    path: Path, decode: LineDecoder | None = None, *, day_first: bool | None = None
) -> Iterator[Play]:
    """Yield the plays in a file, or in a ListenBrainz export's zip or folder.

    `day_first` says how to read a date such as 01/02/2024. An invalid row raises IntegrationError
    only when it is reached, so the caller should import within one transaction.
    """
    rows, zone = _open(path, decode)
    times = TimeReader(lambda: (row[0] for _, row in rows()), day_first, zone)
    latest = (datetime.now(UTC) + _MAX_AHEAD).timestamp()
    for line, (time, file, artist, title, user) in rows():
        try:
            if (seconds := times.read(time)) > latest:
                raise UnreadableTimeError("lies in the future. Correct the date.")
        except UnreadableTimeError as error:
            raise error_at_line(path, line, f'"{printable(time, 40)}" {error}') from None
        names = one_line(artist) or None, one_line(title) or None, one_line(user)
        yield Play(line, seconds, file or None, *names)


def _open(path: Path, decode: LineDecoder | None) -> tuple[Callable[[], _Rows], tzinfo | None]:
    """Return a function that iterates over the rows afresh, and the file's default time zone.

    The zone applies to times that state none, and None means local time.
    """
    if holds_json(path):
        return lambda: read_listens(path, MAX_HISTORY_BYTES), UTC
    header = Table(path, _COLUMNS, MAX_HISTORY_BYTES, decode).header
    in_utc = any("utc" in heading.casefold() for heading in header)
    return lambda: _table_rows(path, decode), UTC if in_utc else None


def _is_lastfm_row(row: list[str]) -> bool:
    return len(row) >= 4 and bool(_LASTFM_TIME.match(row[3])) and not any(row[4:])


def _table_rows(path: Path, decode: LineDecoder | None) -> _Rows:
    """Yield the rows of a CSV history, joining the date and the time if they are two columns."""
    table = Table(path, _COLUMNS, MAX_HISTORY_BYTES, decode)
    for line, (time, day, *track) in table:
        time = join_cells(day, time)
        # Last.fm lists the track that is playing during the export, without a time.
        if time or "utc_time" not in table.header:
            yield line, [time, *track]
