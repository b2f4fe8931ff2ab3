"""Reading the genre tags of tracks."""

from collections.abc import Iterable
from functools import cache

from ..database import IN_LIST, Database, from_json_list, to_json_list


def of_tracks(db: Database, tracks: Iterable[int]) -> dict[int, tuple[str, ...]]:
    """Return the values of the genre tag by track id, for those of the tracks that have any."""
    sql = f"SELECT track_id, genres FROM tags WHERE track_id {IN_LIST} AND genres != '[]'"
    values = cache(from_json_list)  # A library has few distinct tags.
    return {track: values(tag) for track, tag in db.execute(sql, (to_json_list(tracks),))}
