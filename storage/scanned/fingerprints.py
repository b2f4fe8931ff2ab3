"""The fingerprints by which a track is recognised in another encoding.

They are among the features of an analysis. A backup has no analyses, so it keeps them in a table
of their own, and so does a library for the tracks that were restored while their files were away.
"""

from collections.abc import Iterable

from ..database import IN_LIST, Database, listed


def of(db: Database, ids: Iterable[int], version: int) -> dict[int, bytes]:
    """Return the fingerprint of each of these tracks that has one of this version."""
    rows = db.execute(
        f"""SELECT id, coalesce(
                (SELECT vector FROM analyses JOIN features ON analysis_id = analyses.id
                 WHERE sound = tracks.sound AND family = 'fingerprint' AND version = ?1),
                (SELECT vector FROM fingerprints WHERE sound = tracks.sound AND version = ?1))
            FROM tracks WHERE id {IN_LIST}""",
        (version, listed(ids)),
    )
    return {track: vector for track, vector in rows if vector}


def keep(db: Database, ids: Iterable[int]) -> None:
    """Store the fingerprints of these tracks so that they outlast their analyses."""
    db.execute(
        f"""INSERT OR REPLACE INTO fingerprints
            SELECT sound, version, vector FROM tracks JOIN features USING (analysis_id)
            WHERE family = 'fingerprint' AND id {IN_LIST}""",
        (listed(ids),),
    )
