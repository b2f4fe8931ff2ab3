"""Pairing known tracks with files, one to one, under a list of rules."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from ...storage.scanned.files import TrackFile

MatchedPair = tuple[TrackFile, TrackFile]  # a track as it was known, and the file that it is now


@dataclass(frozen=True)
class MatchRule:
    """A track and a file match if they have the same key, other than None, and are accepted."""

    key: Callable[[TrackFile], Hashable]
    accepts: Callable[[TrackFile, TrackFile], bool] = lambda known, found: True


@dataclass(frozen=True)
class Matching:
    """The pairs that were made, and what is left of either side."""

    pairs: list[MatchedPair]
    known: list[TrackFile]
    found: list[TrackFile]


def match_files(
    known: Iterable[TrackFile], found: Iterable[TrackFile], rules: Iterable[MatchRule]
) -> Matching:
    """Apply each rule to what the rules before it left. The track seen last is matched first."""
    tracks = sorted(known, key=lambda t: (t.missing_at or float("inf"), t.added_at), reverse=True)
    result = Matching([], tracks, list(found))
    for rule in rules:
        if result.known:
            result = _apply(rule, result)
    return result


def _apply(rule: MatchRule, before: Matching) -> Matching:
    by_key = defaultdict(list)
    for track in before.known:
        if (key := rule.key(track)) is not None:
            by_key[key].append(track)
    pairs, unmatched = [], []
    for file in before.found:
        candidates = by_key.get(rule.key(file), [])
        if accepted := next((track for track in candidates if rule.accepts(track, file)), None):
            candidates.remove(accepted)
            pairs.append((accepted, file))
        else:
            unmatched.append(file)
    taken = {track.track for track, _ in pairs}
    left = [track for track in before.known if track.track not in taken]
    return Matching(before.pairs + pairs, left, unmatched)
