"""Reading and preserving fingerprints, which recognise a recording in another encoding.

A fingerprint is normally stored as one of an analysis's features. A backup has no analyses, so it
has them in the table `fingerprints`. A library uses that table for the restored tracks whose files
are missing.
"""

from collections.abc import Iterable

from ..database import IN_LIST, Database, to_json_list


def of(db: Database, ids: Iterable[int], version: int) -> dict[int, bytes]:
    """Return the fingerprint of each of these tracks that has one of this version."""
    rows = db.execute(
        f"""SELECT id, coalesce(
                (SELECT vector FROM analyses JOIN features ON analysis_id = analyses.id
                 WHERE sound = tracks.sound AND family = 'fingerprint' AND version = ?1),
                (SELECT vector FROM fingerprints WHERE sound = tracks.sound AND version = ?1))
            FROM tracks WHERE id {IN_LIST}""",
        (version, to_json_list(ids)),
    )
    return {track: vector for track, vector in rows if vector}


def preserve(db: Database, ids: Iterable[int]) -> None:
    """Copy these tracks' fingerprints to the table that remains when analyses are deleted."""
    db.execute(
        f"""INSERT OR REPLACE INTO fingerprints
            SELECT sound, version, vector FROM tracks JOIN features USING (analysis_id)
            WHERE family = 'fingerprint' AND id {IN_LIST}""",
        (to_json_list(ids),),
    )
