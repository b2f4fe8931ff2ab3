"""The rules that tell from sound and tags whether a file holds a known track's recording.

Tags and paths only nominate a file. The hash of its encoded sound, or its fingerprint, decides.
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
    return np.frombuffer(stored, VECTOR_TYPE).astype(np.float32)


def _same_length(known: TrackFile, found: TrackFile) -> bool:
    if known.duration is None or found.duration is None:
        return False
    return bool(fingerprint.same_length(known.duration, found.duration))


def _same_recording(known: TrackFile, found: TrackFile) -> bool:
    """Say whether two files of one length have fingerprints that agree.

    If the known track has no fingerprint, equal tags must do, but not for a file at its very path,
    which is as likely to be another song that was saved over it.
    """
    if not _same_length(known, found):
        return False
    if known.fingerprint is None:
        return known.song == found.song and known.path != found.path
    return found.fingerprint is not None and fingerprint.confirms(
        fingerprint_vector(known.fingerprint),
        fingerprint_vector(found.fingerprint),
        known.duration or 0.0,
    )


def _was_completed(known: TrackFile, found: TrackFile) -> bool:
    """Say whether `found` is the whole of a file that was damaged or only partly written."""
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
    MatchRule(lambda file: file.sound and (file.sound, file.path)),
    MatchRule(lambda file: file.sound and (file.sound, file.name)),
    MatchRule(lambda file: file.sound),
    MatchRule(lambda file: os.path.splitext(file.path)[0], _same_recording),
    MatchRule(lambda file: file.path, _was_completed),
    MatchRule(lambda file: file.song, _same_recording),
    # The search for duplicates has compared their fingerprints already.
    MatchRule(lambda file: file.recording),
)


def content_rules(
    eligible: Callable[[TrackFile, TrackFile], bool] = lambda known, found: True,
) -> list[MatchRule]:
    """Return the rules, surest first, restricted to the pairs that are `eligible`."""

    def restricted(rule: MatchRule) -> MatchRule:
        return MatchRule(rule.key, lambda *pair: rule.accepts(*pair) and eligible(*pair))

    return list(map(restricted, _RULES))
