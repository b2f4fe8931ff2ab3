"""Pairing known tracks with files, one to one, under a list of rules."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...storage.scanned.files import TrackFile


class MatchedPair(NamedTuple):
    """A track as it is stored, and the file that it was matched with."""

    known: TrackFile
    found: TrackFile


@dataclass(frozen=True)
class MatchRule:
    """One way of recognising a known track in a file.

    A track and a file match if `key` returns the same value for both, that value is not None, and
    `accepts(track, file)` is true.
    """

    key: Callable[[TrackFile], Hashable]
    accepts: Callable[[TrackFile, TrackFile], bool] = lambda known, found: True


@dataclass(frozen=True)
class Matching:
    """The result of matching: the pairs, and the tracks and files that are left over."""

    pairs: list[MatchedPair]
    unmatched_tracks: list[TrackFile]
    unmatched_files: list[TrackFile]


def match_files(
    known: Iterable[TrackFile], found: Iterable[TrackFile], rules: Iterable[MatchRule]
) -> Matching:
    """Pair `known` tracks with `found` files, applying each rule to what earlier rules left over.

    If several tracks match a file, a present track is preferred, and then the one that went missing
    most recently.
    """
    tracks = sorted(known, key=lambda t: (t.missing_at or float("inf"), t.added_at), reverse=True)
    result = Matching([], tracks, list(found))
    for rule in rules:
        if result.unmatched_tracks:
            result = _apply(rule, result)
    return result


def _apply(rule: MatchRule, before: Matching) -> Matching:
    by_key = defaultdict(list)
    for track in before.unmatched_tracks:
        if (key := rule.key(track)) is not None:
            by_key[key].append(track)
    pairs, unmatched = [], []
    for file in before.unmatched_files:
        candidates = by_key.get(rule.key(file), [])
        if accepted := next((track for track in candidates if rule.accepts(track, file)), None):
            candidates.remove(accepted)
            pairs.append(MatchedPair(accepted, file))
        else:
            unmatched.append(file)
    taken = {track.track for track, _ in pairs}
    left = [track for track in before.unmatched_tracks if track.track not in taken]
    return Matching(before.pairs + pairs, left, unmatched)
