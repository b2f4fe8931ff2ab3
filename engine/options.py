"""What the engine takes from the user's settings."""

from dataclasses import dataclass

# The sources of evidence besides sound and folders, and the facet under which each is shown.
SOURCES = {
    "personnel": "tags",
    "genre": "tags",
    "year": "tags",
    "lyrics": "tags",
    "similar artists": "tags",
    "last.fm": "tags",
    "sittings": "listening",
    "playlists": "listening",
}


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    ignore: tuple[str, ...] = ()
    sources: tuple[str, ...] = tuple(SOURCES)
