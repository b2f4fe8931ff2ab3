"""Filling in the `fingerprint` and `recording` of tracks, which matching by content needs."""

from dataclasses import replace

import numpy as np

from ...audio.facets import FACET_VERSIONS
from ...audio.fingerprint import same_recordings
from ...storage.database import Database
from ...storage.scanned import fingerprints
from ...storage.scanned.files import TrackFile
from .same_recording_rules import fingerprint_vector


def with_fingerprints(db: Database, tracks: list[TrackFile]) -> list[TrackFile]:
    """Return the tracks with their stored fingerprints filled in."""
    stored = fingerprints.of(db, (track.track for track in tracks), FACET_VERSIONS["fingerprint"])
    return [replace(track, fingerprint=stored.get(track.track)) for track in tracks]


def with_recordings(*lists: list[TrackFile]) -> list[list[TrackFile]]:
    """Return the lists of tracks with `recording` set to a label that copies of a recording share.

    The labels come from comparing the fingerprints in all the lists. The stored `recording` is not
    enough, since it only relates tracks that were in the library at the same time.
    """
    by_sound = {t.sound: t for tracks in lists for t in tracks if t.fingerprint and t.duration}
    vectors = np.array([fingerprint_vector(t.fingerprint or b"") for t in by_sound.values()])
    labels = same_recordings(vectors, np.array([track.duration for track in by_sound.values()]))
    recordings = dict(zip(by_sound, labels.tolist(), strict=True))
    return [[replace(t, recording=recordings.get(t.sound)) for t in tracks] for tracks in lists]
