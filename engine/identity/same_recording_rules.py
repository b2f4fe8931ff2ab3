"""The rules that decide from sound and tags whether a file holds a known track's recording.

Tags and paths only select the candidates. The hash of the encoded audio or the fingerprint decides.
Throughout, `known` is the stored track and `found` is the file that it is compared with.
"""

import os
from collections.abc import Callable

import numpy as np

from ...audio import fingerprint
from ...audio.arrays import Floats
from ...storage.queries.arrays import VECTOR_TYPE
from ...storage.scanned.files import TrackFile
from .matching import MatchRule


def fingerprint_vector(stored: bytes) -> Floats:
    """Return a fingerprint as a vector, given the bytes that the database stores."""
    return np.frombuffer(stored, VECTOR_TYPE).astype(np.float32)


def _same_length(known: TrackFile, found: TrackFile) -> bool:
    if known.duration is None or found.duration is None:
        return False
    return bool(fingerprint.same_length(known.duration, found.duration))


def _same_recording(known: TrackFile, found: TrackFile) -> bool:
    """Say whether two files have the same length and matching fingerprints.

    If the known track has no fingerprint, the same artist and title are enough. That does not apply
    to a file at the track's exact path, which may well be another song that was saved over it.
    """
    if not _same_length(known, found):
        return False
    if known.fingerprint is None:
        return known.song == found.song and known.path != found.path
    return found.fingerprint is not None and fingerprint.confirms_same_recording(
        fingerprint_vector(known.fingerprint),
        fingerprint_vector(found.fingerprint),
        known.duration or 0.0,
    )


def _was_completed(known: TrackFile, found: TrackFile) -> bool:
    """Say whether `found` is the complete version of a damaged or partly written file."""
    if known.fingerprint is None:
        grew = not known.analysed and not _same_length(known, found)
        return grew and known.song is not None and known.song == found.song
    return (
        found.fingerprint is not None
        and (found.duration or 0.0) >= (known.duration or 0.0)
        and fingerprint.same_opening(
            fingerprint_vector(known.fingerprint), fingerprint_vector(found.fingerprint)
        )
    )


_RULES = (
    # The audio is identical. Among copies, the same path is preferred, and then the same name.
    MatchRule(lambda file: file.sound and (file.sound, file.path)),
    MatchRule(lambda file: file.sound and (file.sound, file.name)),
    MatchRule(lambda file: file.sound),
    # It was converted and kept its path, apart from the extension.
    MatchRule(lambda file: (os.path.splitext(file.path)[0], file.position), _same_recording),
    # Its download or copy has finished.
    MatchRule(lambda file: (file.path, file.position), _was_completed),
    # It was converted and kept its artist and title.
    MatchRule(lambda file: file.song, _same_recording),
    # The search for duplicates has already found that the fingerprints match.
    MatchRule(lambda file: file.recording),
)


def content_rules(
    eligible: Callable[[TrackFile, TrackFile], bool] = lambda known, found: True,
) -> list[MatchRule]:
    """Return the rules for matching by content, most reliable first.

    They accept only pairs of a known track and a file for which `eligible` is true.
    """

    def restricted(rule: MatchRule) -> MatchRule:
        return MatchRule(rule.key, lambda *pair: rule.accepts(*pair) and eligible(*pair))

    return list(map(restricted, _RULES))
