"""Styled text. It is never parsed as markup, and its colours are the theme's."""

import os
from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from ..library import Track
from ..library.wording import printable

Span = tuple[str, str]  # text, and its style

PLAIN = ""
STRONG = "bold"
SOFT = "$foreground 68%"
FAINT = "$foreground 42%"
RULE = "$foreground 16%"
BRAND = "$primary"
KEY = "bold $accent"
GOOD = "$success"
WARY = "$warning"
BAD = "$error"
MOODS = {"happy": "$warning", "tense": "$error", "sad": "$secondary", "calm": "$success"}
DOT: Span = (" · ", FAINT)


def fit(text: str, width: int, *, right: bool = False) -> str:
    """Return printable text of exactly so many cells."""
    text = printable(text)
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def length(spans: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in spans)


def dotted(*spans: Span) -> list[Span]:
    """Return the spans that have text, with dots between them."""
    return [part for span in spans if span[0] for part in (DOT, span)][1:]


def bar(share: float, width: int, style: str) -> list[Span]:
    filled = round(min(1.0, max(0.0, share)) * width)
    return [("━" * filled, style), ("┄" * (width - filled), RULE)]


def mark(track: Track) -> Span:
    """Return the sign of a track's standing, which differs in shape as well as in colour."""
    if track.state != "analysed":
        return {"pending": ("…", FAINT), "failed": ("✗", BAD), "missing": ("?", WARY)}[track.state]
    if track.guessed:
        return "◐", WARY
    return ("●", BRAND) if track.filed else ("○", KEY)


def homely(path: str) -> str:
    """Return a path with `~` for the home folder."""
    home = os.path.expanduser("~")
    return "~" + path.removeprefix(home) if f"{path}/".startswith(f"{home}/") else path


def content(*spans: Span) -> Content:
    return Content.assemble(*((printable(text), style) for text, style in spans))


def plain(text: str) -> Content:
    return Content(printable(text))


def paint(widget: Widget, spans: Iterable[Span], width: int, ground: str = PLAIN) -> Strip:
    """Return one line of a widget. This is several times quicker than rendering `Content`."""
    parse = widget.app.stylesheet.parse_style
    base = widget.visual_style + parse(ground)
    segments = [Segment(printable(text), (base + parse(style)).rich_style) for text, style in spans]
    return Strip(segments).adjust_cell_length(width, base.rich_style)
