"""Finding the tracks that are copies of one recording, by their fingerprints."""

import numpy as np

from ...audio.facets import FACET_VERSIONS
from ...audio.fingerprint import same_recordings
from ...storage import facts
from ...storage.database import Database
from ...storage.queries import arrays
from ...storage.scanned import analyses
from .view_data import read_vectors


def find_recordings(db: Database) -> None:
    """Find the tracks that are one recording, if anything has been heard since the last time."""
    with db.reading():
        heard = facts.count(db, "analyses_run")
        if heard == facts.count(db, "recordings_known"):
            return
        ids, analysis, milliseconds, known = arrays.sounds(db)
        prints, whole = read_vectors(db, ids, {"fingerprint": FACET_VERSIONS["fingerprint"]})
    if not whole or not len(ids):
        return
    labels = same_recordings(prints, milliseconds / 1000)
    _, first, copy = np.unique(labels, return_index=True, return_inverse=True)
    recordings = analysis[first][copy]
    new = recordings != known
    with db.writing():
        analyses.set_recordings(
            db, dict(zip(ids[new].tolist(), recordings[new].tolist(), strict=True))
        )
        facts.set_count(db, "recordings_known", heard)
