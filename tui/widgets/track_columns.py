"""The columns of a table of tracks, and which of them fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...library import Track
from ...library.browse.browsing import Order
from ...library.wording import camelot, clock
from .. import styled


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Track], str]
    width: int  # the least; columns that `grow` share what is left
    grow: int = 0
    order: Order | None = None
    rank: int = 0  # columns of higher rank give way first in a narrow table
    right: bool = False
    style: Callable[[Track], str] = lambda _: styled.SOFT


def _title_style(track: Track) -> str:
    if track.state != "analysed":
        return styled.FAINT
    return styled.PLAIN if track.filed else "italic"


def _mood_style(track: Track) -> str:
    return styled.MOODS[track.mood.name] if track.mood else styled.PLAIN


TITLE = Column("Title", lambda t: t.title, 20, 4, "title", style=_title_style)
ARTIST = Column("Artist", lambda t: t.artist, 11, 2, "artist", rank=1)
TIME = Column("Time", lambda t: clock(t.duration), 5, 0, "duration", rank=5, right=True)
STANDARD = (
    TITLE,
    ARTIST,
    Column("Album", lambda t: t.album or "", 12, 3, "album", rank=6),
    Column("Year", lambda t: str(t.year or ""), 5, 0, "year", rank=7),
    Column("BPM", lambda t: f"{t.bpm:.0f}" if t.bpm else "", 4, 0, "bpm", rank=2, right=True),
    Column("Key", lambda t: camelot(t.key) if t.key else "", 4, 0, "key", rank=4, right=True),
    Column("Mood", lambda t: t.mood.name if t.mood else "", 5, 0, "mood", 3, style=_mood_style),
    Column("Plays", lambda t: str(t.plays or ""), 6, 0, "plays", rank=8, right=True),
    TIME,
)
# A table keeps this many cells spare for each share of growth before it takes a minor column.
_COMFORT, _MINOR = 2, 5


def arrange(columns: Sequence[Column], width: int, order: Order | None) -> list[tuple[Column, int]]:
    """Return the columns that fit, each with its width. One cell parts each from the next."""
    kept: list[Column] = []
    for column in sorted(columns, key=lambda c: 0 if order and c.order == order else c.rank):
        comfort = _COMFORT if column.rank >= _MINOR else 0
        if kept and sum(c.width + 1 + comfort * c.grow for c in (*kept, column)) > width + 1:
            break
        kept.append(column)
    spare = width + 1 - sum(column.width + 1 for column in kept)
    growth = sum(column.grow for column in kept)
    arranged = []
    for column in sorted(kept, key=columns.index):
        extra = spare * column.grow // growth if column.grow else 0
        spare, growth = spare - extra, growth - column.grow
        arranged.append((column, column.width + extra))
    return arranged
