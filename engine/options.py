"""What the engine takes from the user's settings and the environment."""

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

# The environment of all our processes. They share the cores with each other, and BLAS threads that
# wait for a busy core make small products many times slower.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    ignore: tuple[str, ...] = ()
    sources: tuple[str, ...] = tuple(SOURCES)
