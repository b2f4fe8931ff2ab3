"""Reading the few facts about many tracks from which their groups are described."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ..database import IN_LIST, Database, from_json_list, to_json_list


class TrackFacts(NamedTuple):
    """What a track's tags and its analysis say about the kind of music that it is."""

    artists: tuple[str, ...]
    genres: tuple[str, ...]  # as they are tagged
    words: tuple[str, ...]  # the styles that it sounds like
    mood: str | None
    bpm: float | None


def by_ids(db: Database, ids: Iterable[int]) -> dict[int, TrackFacts]:
    """Return the facts of each track. This is much quicker than reading whole tracks."""
    rows = db.execute(
        f"""SELECT tracks.id, artists, tags.genres, analyses.words, mood, listings.bpm FROM tracks
            LEFT JOIN tags ON tags.track_id = tracks.id
            LEFT JOIN listings ON listings.track_id = tracks.id
            LEFT JOIN analyses ON analyses.id = analysis_id WHERE tracks.id {IN_LIST}""",
        (to_json_list(ids),),
    )
    parse = cache(from_json_list)  # Many tracks have the same lists.
    return {
        track: TrackFacts(parse(artists), parse(genres), parse(words), mood, bpm)
        for track, artists, genres, words, mood, bpm in rows
    }
