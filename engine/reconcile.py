"""Deciding which file is which track. Everything here is pure, and matches one to one."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..storage.files import Sighting
from .walk import ancestors

# A copy whose original is deleted within this time was a move.
COPY_WINDOW_S = 60.0
# Two encodings of one recording differ in length by their padding, and by a header's estimate.
DURATION_SLACK_S = 1.0

Pair = tuple[Sighting, Sighting]  # a track as it was known, and the file that it now is


@dataclass(frozen=True)
class Changes:
    added: Sequence[Sighting] = ()
    changed: Sequence[Pair] = ()
    moved: Sequence[Pair] = ()
    missing: Sequence[Sighting] = ()


@dataclass(frozen=True)
class Rule:
    """Files match if they have the same key, other than None, and the pair is accepted."""

    key: Callable[[Sighting], Hashable]
    accepts: Callable[[Sighting, Sighting], bool] = lambda known, found: True


def _name(file: Sighting) -> str:
    return os.path.basename(file.path)


def _came_later(known: Sighting, found: Sighting) -> bool:
    """Tell a successor from a copy that had a life of its own."""
    went = known.missing_at or 0.0
    return found.added_at > known.added_at and found.added_at >= went - COPY_WINDOW_S


def _same_length(known: Sighting, found: Sighting) -> bool:
    if known.duration is None or found.duration is None:
        return False
    return abs(known.duration - found.duration) <= DURATION_SLACK_S


# An inode alone is no identity, since file systems reuse them at once.
_BY_STAT = (
    Rule(lambda f: (f.path, f.stat.inode, f.stat.size, f.stat.mtime)),
    Rule(lambda f: (f.stat.inode, f.stat.size, f.stat.mtime)),
    Rule(lambda f: (f.path, f.stat.size, f.stat.mtime)),  # remounted
    Rule(lambda f: (_name(f), f.stat.size, f.stat.mtime)),  # moved across file systems
    Rule(lambda f: f.path, lambda known, _: known.missing_at is None),  # rewritten in place
)
_BY_CONTENT = (
    Rule(lambda f: f.sound and (f.sound, f.path), _came_later),
    Rule(lambda f: f.sound and (f.sound, _name(f)), _came_later),
    Rule(lambda f: f.sound, _came_later),
    Rule(lambda f: f.song, lambda *pair: _came_later(*pair) and _same_length(*pair)),
    # Converting a whole library takes long, and the originals go last.
    Rule(
        lambda f: os.path.splitext(f.path)[0],
        lambda known, found: found.added_at > known.added_at and _same_length(known, found),
    ),
)


def reconcile(known: Iterable[Sighting], found: Iterable[Sighting]) -> Changes:
    """Compare tracks that are no longer as they were with files that are not as expected.

    Files that were just found on disk match by their stat. Those that have been probed since match
    by their sound, and then by their tags and duration.
    """
    # The track that was seen last has the first claim.
    left = sorted(known, key=lambda f: (f.missing_at or float("inf"), f.added_at), reverse=True)
    right = list(found)
    pairs: list[Pair] = []
    for rule in _BY_STAT + _BY_CONTENT:
        matched, left, right = _match(left, right, rule, probed=rule in _BY_CONTENT)
        pairs += matched
    return Changes(
        added=right,
        changed=[(was, now) for was, now in pairs if was.path == now.path],
        moved=[(was, now) for was, now in pairs if was.path != now.path],
        missing=[was for was in left if was.missing_at is None],
    )


def _match(
    known: list[Sighting], found: list[Sighting], rule: Rule, *, probed: bool
) -> tuple[list[Pair], list[Sighting], list[Sighting]]:
    if not known:
        return [], known, found
    candidates = defaultdict(list)
    for track in known:
        if (key := rule.key(track)) is not None:
            candidates[key].append(track)
    pairs, unmatched = [], []
    for file in found:
        bucket = candidates.get(rule.key(file), []) if bool(file.sound) == probed else []
        if match := next((track for track in bucket if rule.accepts(track, file)), None):
            bucket.remove(match)
            pairs.append((match, file))
        else:
            unmatched.append(file)
    taken = {track.track for track, _ in pairs}
    return pairs, [track for track in known if track.track not in taken], unmatched


def relocated_folders(
    moved: Iterable[Pair],
    before: Callable[[str], int | None],
    after: Mapping[str, int],
    is_gone: Callable[[str], bool],
) -> dict[str, str]:
    """Return the new path of each folder that was itself renamed or moved, with its tracks.

    `before` and `after` give the inodes of the folders that were known and that were found.
    """
    votes: Counter[tuple[str, str]] = Counter()
    for was, now in moved:
        ways = (reversed(ancestors(file.folder)) for file in (was, now))
        votes.update(zip(*ways, strict=False))
    relocated: dict[str, str] = {}
    taken = set()
    for (old, new), _ in votes.most_common():
        if (
            old == new
            or before(old) is None
            or new not in after
            or old in relocated
            or new in taken
        ):
            continue
        if before(old) == after[new] or (is_gone(old) and before(new) is None):
            relocated[old] = new
            taken.add(new)
    return relocated


def followed(path: str, relocated: Mapping[str, str]) -> str:
    """Return where a path lies once some folders have been relocated."""
    for folder in reversed(ancestors(path)):
        if folder in relocated:
            return relocated[folder] + path[len(folder) :]
    return path
