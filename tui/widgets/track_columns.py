"""The columns of the track tables, and the choice of those that fit.

A table that defines no other columns has `STANDARD`, or those of `COLUMNS` that the user chose.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePath

from ...library import Track
from ...library.browse.browsing import Order
from ...library.wording import Notation, format_duration, format_key
from .. import styled


@dataclass(frozen=True)
class Column:
    """One column of a track table, with the functions that give the text and style of its cells."""

    title: str
    text: Callable[[Track], str]
    width: int  # the minimum, in cells
    grow: int = 0  # its share of the spare width, relative to the other columns
    order: Order | None = None  # the sort order that its header selects
    drop_rank: int = 0  # a narrow table drops the columns with the highest values first
    right: bool = False  # whether the text is aligned right
    style: Callable[[Track], str] = lambda _: styled.MUTED
    is_path: bool = False  # whether a long text loses its start, and not its end
    prefix: Callable[[Track], str] = lambda _: ""  # stays before a path that is cut

    def cell(self, track: Track, width: int) -> str:
        """Return the column's text for a track, `width` cells wide."""
        if not self.is_path:
            return styled.fit(self.text(track), width, right=self.right)
        prefix = self.prefix(track)
        return prefix + styled.fit_path(self.text(track), width - len(prefix))


def _title_style(track: Track) -> str:
    if track.state != "analysed":
        return styled.FAINT
    return styled.PLAIN if track.filed else "italic"


def without_italics(column: Column) -> Column:
    """Return a column that draws tracks alike, whether they are filed or not."""
    return replace(column, style=lambda _: styled.PLAIN) if column.style is _title_style else column


def _mood_style(track: Track) -> str:
    return styled.MOOD_COLOURS[track.mood.name] if track.mood else styled.PLAIN


def _whole(number: float | None) -> str:
    return f"{number:.0f}" if number else ""


def _day(unix_time: float | None) -> str:
    return str(date.fromtimestamp(unix_time)) if unix_time else ""


def key_column(notation: Notation) -> Column:
    return Column(
        "Key", lambda t: format_key(t.key, notation, short=True), 4, 0, "key", 4, right=True
    )


def in_notation(columns: Sequence[Column], notation: Notation) -> list[Column]:
    """Return the columns, with the one for the musical key showing this notation."""
    text = key_column(notation).text
    return [replace(column, text=text) if column.order == "key" else column for column in columns]


TITLE = Column("Title", lambda t: t.title, 20, 4, "title", style=_title_style)
ARTIST = Column("Artist", lambda t: t.artist, 11, 2, "artist", drop_rank=1)
TIME = Column("Time", lambda t: format_duration(t.duration), 5, 0, "duration", 5, right=True)
# The keys are the names in the setting `columns`.
COLUMNS = {
    "title": TITLE,
    "artist": ARTIST,
    "album": Column("Album", lambda t: t.album or "", 12, 3, "album", drop_rank=1),
    "year": Column("Year", lambda t: _whole(t.year), 5, 0, "year", drop_rank=7),
    "bpm": Column("BPM", lambda t: _whole(t.bpm), 4, 0, "bpm", drop_rank=2, right=True),
    "key": key_column("standard"),
    "mood": Column(
        "Mood", lambda t: t.mood.name if t.mood else "", 5, 0, "mood", 3, style=_mood_style
    ),
    "rating": Column("Stars", lambda t: styled.stars(t.rating), 6, 0, "rating", drop_rank=8),
    "plays": Column("Plays", lambda t: _whole(t.plays), 6, 0, "plays", drop_rank=9, right=True),
    "time": TIME,
    "number": Column("No.", lambda t: _whole(t.number), 3, right=True),
    "genre": Column("Genre", lambda t: ", ".join(t.genres), 9, 1, "genre"),
    "style": Column("Sounds like", lambda t: ", ".join(t.words), 11, 2),
    "added": Column("Added", lambda t: _day(t.added), 10, 0, "added"),
    "played": Column("Played", lambda t: _day(t.last_played), 10, 0, "played"),
    "format": Column("Format", lambda t: PurePath(t.file).suffix[1:].lower(), 6),
    "bitrate": Column("kbit/s", lambda t: _whole((t.bitrate or 0) / 1000), 6, right=True),
}
STANDARD = tuple(
    COLUMNS[name]
    for name in (
        "title",
        "artist",
        "album",
        "year",
        "bpm",
        "key",
        "mood",
        "rating",
        "plays",
        "time",
    )
)
# A column with at least this `drop_rank` is minor. It is shown only if that leaves some cells
# spare for each unit of `grow`, so that titles and artists are not cut short for its sake.
_MINOR_RANK = 6
_SPARE_CELLS_PER_GROW = 2
# A column of text that the user chose may shrink to this share of its width, so that more fit.
_CHOSEN_WIDTH_SHARE = 0.7


def standard_for(tracks: Sequence[Track]) -> list[Column]:
    """Return `STANDARD`, in which the album gives way to the rest if none of `tracks` has one."""
    if any(track.album for track in tracks):
        return list(STANDARD)
    return [replace(c, drop_rank=_MINOR_RANK) if c.order == "album" else c for c in STANDARD]


def chosen_columns(names: Sequence[str]) -> list[Column]:
    """Return the named columns, of which a narrow table drops the last ones."""
    columns = [replace(COLUMNS[name], drop_rank=0) for name in dict.fromkeys(names)]
    return [
        replace(column, width=round(column.width * _CHOSEN_WIDTH_SHARE)) if column.grow else column
        for column in columns
    ]


def arrange(
    columns: Sequence[Column], width: int, wanted: Collection[str | None] = ()
) -> list[tuple[Column, int]]:
    """Return the columns that fit in `width` cells, each with its width.

    One cell separates neighbouring columns. The last to be dropped are the title and the columns
    whose `order` is `wanted`.
    """
    kept = {"title", *wanted} - {None}
    fitting: list[Column] = []
    for column in sorted(columns, key=lambda c: -1 if c.order in kept else c.drop_rank):
        reserve = _SPARE_CELLS_PER_GROW if column.drop_rank >= _MINOR_RANK else 0
        if fitting and sum(c.width + 1 + reserve * c.grow for c in (*fitting, column)) > width + 1:
            break
        fitting.append(column)
    spare = width + 1 - sum(column.width + 1 for column in fitting)
    growth = sum(column.grow for column in fitting)
    arranged = []
    for column in sorted(fitting, key=columns.index):
        extra = spare * column.grow // growth if column.grow else 0
        spare, growth = spare - extra, growth - column.grow
        arranged.append((column, column.width + extra))
    return arranged
