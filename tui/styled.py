"""Styled text, as lists of spans whose colours come from the theme.

The text is never parsed as markup and its control characters are replaced, so any title or file
name is safe to show. Widths are in terminal cells.
"""

import os
from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from ..library import Track
from ..library.wording import printable

Span = tuple[str, str]  # a text and its Textual style

PLAIN = ""
STRONG = "bold"
MUTED = "$foreground 68%"
FAINT = "$foreground 52%"
RULE = "$foreground 16%"  # for dividing lines and the empty part of a bar
PRIMARY = "$primary"
KEY = "bold $accent"  # for the names of keys, and other highlights
SUCCESS = "$success"
WARNING = "$warning"
ERROR = "$error"
MOOD_COLOURS = {"happy": "$warning", "tense": "$error", "sad": "$secondary", "calm": "$success"}
ROLE_STYLES = {"taste": PRIMARY, "inbox": "$accent", "ignore": WARNING, "catalog": MUTED}
DOT: Span = (" · ", FAINT)


def fit(text: str, width: int, *, right: bool = False) -> str:
    """Return printable text, cut or padded to exactly `width` cells. `right` aligns it right."""
    text = printable(text)
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def fit_path(path: str, width: int) -> str:
    """Like `fit`, but cut the start, since it is the end that tells nested folders apart."""
    path = printable(path)
    if cell_len(path) <= width:
        return fit(path, width)
    start = next(n for n in range(len(path) + 1) if cell_len(path[n:]) < max(1, width))
    return fit(f"…{path[start:]}", width)


def cell_width(spans: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in spans)


def dotted(*spans: Span) -> list[Span]:
    """Return the spans that have text, with dots between them."""
    return [part for span in spans if span[0] for part in (DOT, span)][1:]


def bar(share: float, width: int, style: str) -> list[Span]:
    """Return a horizontal bar of `width` cells, of which `share` (0 to 1) is filled."""
    filled = round(min(1.0, max(0.0, share)) * width)
    return [("━" * filled, style), ("┄" * (width - filled), RULE)]


def stars(count: float | None) -> str:
    """Return a rating as a row of stars, such as "★★★½". No rating gives an empty text."""
    whole, half = divmod(count or 0, 1)
    return "★" * int(whole) + ("½" if half else "")


def status_sign(track: Track) -> Span:
    """Return the sign that shows whether a track is filed, pending, failed or missing.

    The signs differ in shape as well as in colour, so that they can be read without colour.
    """
    if track.state != "analysed":
        return {"pending": ("…", FAINT), "failed": ("✗", ERROR), "missing": ("?", WARNING)}[
            track.state
        ]
    if track.guessed:
        return "◐", WARNING
    return ("●", PRIMARY) if track.filed else ("○", KEY)


def abbreviate_home(path: str) -> str:
    """Return a path with `~` for the home folder."""
    home = os.path.expanduser("~")
    return "~" + path.removeprefix(home) if f"{path}/".startswith(f"{home}/") else path


def folder_name(path: str) -> str:
    """Return a folder's name and a slash. A folder outside the library keeps its whole path."""
    return f"{abbreviate_home(path) if os.path.isabs(path) else os.path.basename(path)}/"


def content(*spans: Span) -> Content:
    """Return spans as Textual `Content`, which can be wrapped and truncated."""
    return Content.assemble(*((printable(text), style) for text, style in spans))


def plain(text: str) -> Content:
    """Return unstyled `Content` in which brackets are not taken for markup."""
    return Content(printable(text))


def paint(widget: Widget, spans: Iterable[Span], width: int, base_style: str = PLAIN) -> Strip:
    """Render spans as one line of a widget, `width` cells wide, with `base_style` under them.

    This is several times quicker than rendering `Content`.
    """
    parse = widget.app.stylesheet.parse_style
    base = widget.visual_style + parse(base_style)
    segments = [Segment(printable(text), (base + parse(style)).rich_style) for text, style in spans]
    return Strip(segments).adjust_cell_length(width, base.rich_style)
