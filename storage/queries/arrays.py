"""Whole columns of the library as arrays, for learning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..database import IN_LIST, Database, listed

Ids = NDArray[np.int64]
VECTOR_TYPE = np.dtype("<f2")

_DESCRIBED = "+recording IS NOT NULL AND missing_at IS NULL"


@dataclass(frozen=True, eq=False)
class AnalysedTracks:
    """The present, described tracks in the order of their ids. -1 stands for none."""

    ids: Ids
    taste: Ids
    guessed: Ids
    artist: Ids
    album: Ids
    compilation: Ids
    recording: Ids

    def rows(self, tracks: Sequence[int] | Ids) -> Ids:
        """Return the row of each track, or -1."""
        tracks = np.asarray(tracks, np.int64)
        if not len(self.ids):
            return np.full(tracks.shape, -1)
        rows = np.searchsorted(self.ids, tracks).clip(max=len(self.ids) - 1)
        return np.where(self.ids[rows] == tracks, rows, -1)


@dataclass(frozen=True, eq=False)
class Playable:
    """What playlists go by, for the present, described tracks. An unknown tempo is 0."""

    ids: Ids
    artist: Ids
    recording: Ids
    seconds: Ids
    tenths_of_bpm: Ids
    speech: Ids
    key: Ids  # an index into the keys that were asked about, or -1


def _columns(db: Database, columns: Sequence[str], source: str, *parameters: object) -> list[Ids]:
    """Return integer columns, sorted by the first. As text they cross many times faster."""
    joined = ", ".join(f"group_concat({column})" for column in columns)
    texts = db.execute(f"SELECT {joined} FROM {source}", parameters).fetchone()
    arrays = [np.fromstring(text or "", np.int64, sep=",") for text in texts]
    order = np.argsort(arrays[0], kind="stable")
    return [array[order] for array in arrays]


def analysed_tracks(db: Database) -> AnalysedTracks:
    columns = (
        "tracks.id", "coalesce(taste_id, -1)", "guessed", "artist_id", "album_id", "compilation",
        "recording",
    )  # fmt: skip
    source = f"""tracks CROSS JOIN folders ON folders.id = folder_id
        CROSS JOIN listings ON listings.track_id = tracks.id WHERE {_DESCRIBED}"""
    return AnalysedTracks(*_columns(db, columns, source))


def members(db: Database, view: int) -> list[Ids]:
    """Return a view's tracks, and the group of each."""
    return _columns(db, ("track_id", "group_id"), "members WHERE view_id = ?", view)


def playable(db: Database, keys: Sequence[str]) -> Playable:
    cases = " ".join(f"WHEN ? THEN {index}" for index in range(len(keys)))
    columns = (
        "id", "artist_id", "recording", "CAST(round(duration) AS INTEGER)",
        "CAST(coalesce(bpm, 0) * 10 AS INTEGER)", "words LIKE 'speech%'",
        f"CASE key {cases} ELSE -1 END",
    )  # fmt: skip
    source = f"tracks CROSS JOIN listings ON track_id = id WHERE {_DESCRIBED}"
    return Playable(*_columns(db, columns, source, *keys))


def sounds(db: Database) -> list[Ids]:
    """Return the present, described tracks, with their analyses, milliseconds and recordings."""
    source = f"tracks JOIN analyses ON analyses.id = analysis_id WHERE {_DESCRIBED}"
    columns = ("tracks.id", "analysis_id", "CAST(duration * 1000 AS INTEGER)", "recording")
    return _columns(db, columns, source)


def read_vectors(
    db: Database, tracks: Ids, facet: str, version: int, out: NDArray[np.float32]
) -> int:
    """Fill (n, width) `out` for sorted track ids. Return how many have that version."""
    rows = db.execute(
        f"""SELECT tracks.id, vector FROM tracks CROSS JOIN features USING (analysis_id)
            WHERE tracks.id {IN_LIST} AND family = ? AND version = ?""",
        (listed(tracks.tolist()), facet, version),
    ).fetchall()
    if rows:
        ids, vectors = zip(*rows, strict=True)
        values = np.frombuffer(b"".join(vectors), VECTOR_TYPE)
        out[np.searchsorted(tracks, ids)] = values.reshape(len(ids), -1)
    return len(rows)
