"""Reading evidence other than sound, such as tags, plays and playlists, for the learner.

Every source gives each track tokens, such as a genre or a playlist. The learner takes tracks that
share a token to be more alike.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator

import numpy as np

from ...conventions.spelling import fold, name_key
from ...learning.corpus import Source
from ...storage.database import Database
from ...storage.queries.arrays import AnalysedTracks
from ...storage.user_data import evidence
from ..options import EVIDENCE_SOURCES

Tokens = Iterable[tuple[int, Hashable]]  # pairs of a track id and a token

# A sitting is cut after this many plays, or about an hour. Tracks that are played further apart say
# little about each other.
MAX_SITTING_TRACKS = 15
# Only this many of the latest plays are read. That is twenty years at two hours a day.
MAX_PLAYS = 250_000
# The length of the periods of release years whose tracks share a token.
ERA_YEARS = 5


def _tag_reader(column: evidence.TagList) -> Callable[[Database], Tokens]:
    """Return a reader whose tokens are the values of one tag, without case or accents."""
    return lambda db: ((track, fold(value)) for track, value in evidence.tag_values(db, column))


def _era_tokens(db: Database) -> Tokens:
    """Yield two tokens for each track with a year, for two periods that overlap by about half.

    Consecutive years thus share a token even where one period ends between them.
    """
    for track, year in evidence.years(db):
        yield track, year // ERA_YEARS
        yield track, (year + ERA_YEARS // 2) // ERA_YEARS + 0.5


def _sitting_tokens(db: Database) -> Tokens:
    """Yield a token for each play. One listener's unbroken run of plays shares a token."""
    sitting = length = last_at = 0
    last_listener = None
    for track, at, listener in evidence.plays_in_order(db, MAX_PLAYS):
        paused = at - last_at > evidence.SITTING_GAP_S
        if paused or listener != last_listener or length == MAX_SITTING_TRACKS:
            sitting, length = sitting + 1, 0
        length, last_at, last_listener = length + 1, at, listener
        yield track, sitting


def _artist_fact_reader(source: str) -> Callable[[Database], Tokens]:
    """Return a reader of the tokens that follow from one source's facts about artists.

    Two artists that are similar each get a token for both of them, and an artist gets a token for
    each of its tags. A track has the tokens of all its artists.
    """

    def tokens(db: Database) -> Iterator[tuple[int, Hashable]]:
        tokens_by_artist: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for artist, other in evidence.artist_facts(db, "similar", source):
            for name in (artist, other):
                tokens_by_artist[name] |= {("similar", artist), ("similar", other)}
        for artist, tag in evidence.artist_facts(db, "tag", source):
            tokens_by_artist[artist].add(("tag", tag))
        if tokens_by_artist:
            # An earlier release may have stored a name less fully folded.
            ordered = {fold(name): sorted(of_name) for name, of_name in tokens_by_artist.items()}
            for track, artist in evidence.tag_values(db, "artists"):
                yield from ((track, token) for token in ordered.get(name_key(artist), ()))

    return tokens


_READERS: dict[str, Callable[[Database], Tokens]] = {
    "personnel": _tag_reader("personnel"),
    "genre": _tag_reader("genres"),
    "year": _era_tokens,
    "lyrics": _tag_reader("lyric_words"),
    "similar artists": _artist_fact_reader("import"),
    "last.fm": _artist_fact_reader("last.fm"),
    "sittings": _sitting_tokens,
    "playlists": evidence.playlists,
}


def read_evidence_sources(
    db: Database, tracks: AnalysedTracks, names: Collection[str]
) -> tuple[Source, ...]:
    """Read the named sources of evidence, leaving out any that has no token for these tracks."""
    sources = []
    for name in names:
        token_ids: dict[Hashable, int] = {}
        track_ids, tokens = array("q"), array("q")
        for track, token in _READERS[name](db):
            track_ids.append(track)
            tokens.append(token_ids.setdefault(token, len(token_ids)))
        rows = tracks.rows(track_ids)
        if (known := rows >= 0).any():
            weights = np.ones(int(known.sum()), np.float32)
            sources.append(
                Source(name, EVIDENCE_SOURCES[name], rows[known], np.array(tokens)[known], weights)
            )
    return tuple(sources)
