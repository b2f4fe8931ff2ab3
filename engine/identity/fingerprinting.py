"""Adding to tracks what their fingerprints say, for the rules that match them by content."""

from dataclasses import replace

import numpy as np

from ...audio.facets import FACET_VERSIONS
from ...audio.fingerprint import same_recordings
from ...storage.database import Database
from ...storage.scanned import fingerprints
from ...storage.scanned.files import TrackFile
from .content_matching import fingerprint_vector


def with_fingerprints(db: Database, tracks: list[TrackFile]) -> list[TrackFile]:
    """Return the tracks with their stored fingerprints filled in."""
    stored = fingerprints.of(db, (track.track for track in tracks), FACET_VERSIONS["fingerprint"])
    return [replace(track, fingerprint=stored.get(track.track)) for track in tracks]


def with_recordings(*lists: list[TrackFile]) -> list[list[TrackFile]]:
    """Return the lists with `recording` set anew, so that it is equal wherever fingerprints agree.

    The stored value cannot serve, since it compares only tracks that were present together.
    """
    sounds = {t.sound: t for tracks in lists for t in tracks if t.fingerprint and t.duration}
    vectors = np.array([fingerprint_vector(t.fingerprint or b"") for t in sounds.values()])
    labels = same_recordings(vectors, np.array([track.duration for track in sounds.values()]))
    recordings = dict(zip(sounds, labels.tolist(), strict=True))
    return [[replace(t, recording=recordings.get(t.sound)) for t in tracks] for tracks in lists]
