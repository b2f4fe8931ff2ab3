"""The credit lines that some sources of evidence require wherever their data affects a result."""

from collections.abc import Iterable

# Last.fm's terms of service ask for its name and a link to its site.
LASTFM = "Artist data from Last.fm: https://www.last.fm"
_CREDITS = {"last.fm": LASTFM}


def credit_lines(sources: Iterable[str]) -> list[str]:
    """Return the credit line of each of these sources of evidence that requires one."""
    return [_CREDITS[source] for source in sources if source in _CREDITS]
