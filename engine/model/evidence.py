"""Evidence other than sound, all in one form: tracks that share a token attract."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator

import numpy as np

from ...conventions.spelling import fold, name_key
from ...learning.corpus import Source
from ...storage.database import Database
from ...storage.queries.arrays import AnalysedTracks
from ...storage.user_data import evidence
from ..options import SOURCES

Tokens = Iterable[tuple[int, Hashable]]  # each a track and a token

# About an hour of music: what is heard further apart than this says little about either track.
SITTING_TRACKS = 15
# Twenty years of listening for two hours a day.
MAX_PLAYS = 250_000
# Years that lie this close together share a token.
ERA_YEARS = 5


def _tags(column: evidence.TagList) -> Callable[[Database], Tokens]:
    return lambda db: ((track, fold(value)) for track, value in evidence.tag_values(db, column))


def _eras(db: Database) -> Tokens:
    for track, year in evidence.years(db):
        yield track, year // ERA_YEARS
        yield track, (year + ERA_YEARS // 2) // ERA_YEARS + 0.5  # so that no border is sharp


def _sittings(db: Database) -> Tokens:
    sitting = length = last_at = 0
    last_listener = None
    for track, at, listener in evidence.plays_in_order(db, MAX_PLAYS):
        paused = at - last_at > evidence.SITTING_GAP_S
        if paused or listener != last_listener or length == SITTING_TRACKS:
            sitting, length = sitting + 1, 0
        length, last_at, last_listener = length + 1, at, listener
        yield track, sitting


def _knowledge(source: str) -> Callable[[Database], Tokens]:
    """An artist has a token for itself, for each artist that it is like, and for each tag."""

    def tokens(db: Database) -> Iterator[tuple[int, Hashable]]:
        known: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for artist, other in evidence.artist_facts(db, "similar", source):
            for name in (artist, other):
                known[name] |= {("similar", artist), ("similar", other)}
        for artist, tag in evidence.artist_facts(db, "tag", source):
            known[artist].add(("tag", tag))
        if known:
            ordered = {artist: sorted(own) for artist, own in known.items()}
            for track, artist in evidence.tag_values(db, "artists"):
                yield from ((track, token) for token in ordered.get(name_key(artist), ()))

    return tokens


_READERS: dict[str, Callable[[Database], Tokens]] = {
    "personnel": _tags("personnel"),
    "genre": _tags("genres"),
    "year": _eras,
    "lyrics": _tags("lyric_words"),
    "similar artists": _knowledge("import"),
    "last.fm": _knowledge("last.fm"),
    "sittings": _sittings,
    "playlists": evidence.playlists,
}


def read_evidence_sources(
    db: Database, tracks: AnalysedTracks, names: Collection[str]
) -> tuple[Source, ...]:
    """Return those of the named sources that say anything about these tracks."""
    sources = []
    for name in names:
        numbers: dict[Hashable, int] = {}
        owners, tokens = array("q"), array("q")
        for track, token in _READERS[name](db):
            owners.append(track)
            tokens.append(numbers.setdefault(token, len(numbers)))
        rows = tracks.rows(owners)
        if (known := rows >= 0).any():
            weights = np.ones(int(known.sum()), np.float32)
            sources.append(
                Source(name, SOURCES[name], rows[known], np.array(tokens)[known], weights)
            )
    return tuple(sources)
