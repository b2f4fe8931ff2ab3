"""Reading what a folder holds, for reasons that must be true of it.

A folder holds the present tracks that lie in or below it, and those that the user placed there.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ..database import IN_LIST, Database, from_json_list, to_json_list
from ..derived.suggestions import PLACED
from ..derived.views import LEARNED
from ..scanned.folders import IN_SUBTREE, subtree

# The path of the folder that holds a track, which is null if the track is unfiled.
_HOLDER = f"""CASE WHEN missing_at NOTNULL THEN NULL WHEN taste_id NOTNULL THEN folders.path ELSE
    (SELECT path FROM suggestions JOIN groups ON view_id = {LEARNED} AND groups.id = group_id
     WHERE track_id = tracks.id AND rank = 0 AND evidence = '{PLACED}') END"""


class TrackTraits(NamedTuple):
    """The facts about a track that the user can check against a folder."""

    bpm: float | None
    genres: tuple[str, ...]  # from the tags
    styles: tuple[str, ...]  # that it sounds like, the strongest first
    mood: str | None


def track_ids(db: Database, folder: str) -> list[int]:
    """Return the tracks that a folder holds. To be quick, this includes missing ones."""
    return db.column(
        f"""SELECT tracks.id FROM folders CROSS JOIN tracks ON folder_id = folders.id
            WHERE {IN_SUBTREE} AND taste_id NOTNULL
            UNION ALL
            SELECT track_id FROM suggestions INDEXED BY suggestions_placed
            CROSS JOIN groups AS folders ON view_id = {LEARNED} AND id = group_id
            WHERE evidence = '{PLACED}' AND {IN_SUBTREE}""",
        2 * subtree(folder),
    )


def traits(db: Database, ids: Iterable[int]) -> dict[int, TrackTraits]:
    """Return the traits of each of these tracks that is present and analysed."""
    rows = db.execute(
        f"""SELECT tracks.id, listings.bpm, tags.genres, analyses.words, mood
            FROM tracks JOIN listings ON listings.track_id = tracks.id
            JOIN analyses ON analyses.id = analysis_id
            LEFT JOIN tags ON tags.track_id = tracks.id
            WHERE tracks.id {IN_LIST} AND missing_at IS NULL""",
        (to_json_list(ids),),
    )
    return {
        track: TrackTraits(bpm, from_json_list(genres), from_json_list(words), mood)
        for track, bpm, genres, words, mood in rows
    }


def holders(db: Database, ids: Iterable[int]) -> dict[int, str]:
    """Return the path of the folder that directly holds each of these tracks, if any does."""
    rows = db.execute(
        f"""SELECT tracks.id, {_HOLDER} FROM tracks JOIN folders ON folders.id = folder_id
            WHERE tracks.id {IN_LIST}""",
        (to_json_list(ids),),
    )
    return {track: os.fsdecode(path) for track, path in rows if path is not None}


def holders_of_artists(db: Database, ids: Iterable[int]) -> dict[int, set[str]]:
    """Return for each of these tracks the paths of the folders that directly hold its artist."""
    sql = f"SELECT track_id, artist_id FROM listings WHERE track_id {IN_LIST} AND artist_id >= 0"
    artist_of = dict(db.execute(sql, (to_json_list(ids),)))
    paths: dict[int, set[str]] = {artist: set() for artist in artist_of.values()}
    rows = db.execute(
        f"""SELECT DISTINCT artist_id, {_HOLDER} FROM listings
            CROSS JOIN tracks ON tracks.id = listings.track_id
            CROSS JOIN folders ON folders.id = folder_id WHERE artist_id {IN_LIST}""",
        (to_json_list(paths),),
    )
    for artist, path in rows:
        if path is not None:
            paths[artist].add(os.fsdecode(path))
    return {track: paths[artist] for track, artist in artist_of.items()}
