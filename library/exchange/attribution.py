"""The credit that a source of evidence asks for wherever its data has a part in what is shown."""

from collections.abc import Iterable

# Last.fm's terms of service ask for its name and a link to its site.
LASTFM = "Artist data from Last.fm: https://www.last.fm"
_CREDITS = {"last.fm": LASTFM}


def credit_lines(sources: Iterable[str]) -> list[str]:
    """Return a line for each of these sources that asks for one."""
    return [_CREDITS[source] for source in sources if source in _CREDITS]
