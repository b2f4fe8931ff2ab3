"""Decoding the nominated pairs in child processes, and storing each verdict as it comes."""

import contextlib
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...audio.errors import UnreadableError
from ...storage import facts
from ...storage.database import Database
from ...storage.queries import tracks
from ...storage.scanned import comparisons, files
from ...storage.scanned.comparisons import Pair
from ..processes import ChildDiedError, ChildError, ChildProcess
from ..unchanged_files import is_unchanged

# A child gets at most this many pairs at a time, which bounds its memory and the work that an
# interruption loses.
BATCH_PAIRS = 6


class _Results(NamedTuple):
    """Whether each pair is one recording, and each sound's bandwidth in Hz."""

    verdicts: dict[Pair, bool]
    bandwidths: dict[int, int]


def compare_pairs(db: Database, jobs: int, progress: Callable[[int, int], None]) -> None:
    """Decode and compare the pairs that have no verdict, in up to `jobs` processes.

    `progress` is called with the number of pairs that are done, and their total. A pair with a file
    that cannot be read keeps the verdict of its fingerprints, and is tried again the next time.
    """
    pairs = comparisons.undecoded(db)
    paths = _readable_paths(db, {sound for pair in pairs for sound in pair})
    pairs = [pair for pair in pairs if pair.first in paths and pair.second in paths]
    waiting, done = deque(_batches(pairs)), 0
    with contextlib.ExitStack() as stack:
        idle: list[ChildProcess] = []
        busy: deque[tuple[ChildProcess, list[Pair]]] = deque()
        while waiting or busy:
            while waiting and len(busy) < jobs:
                if not idle:
                    idle.append(ChildProcess())
                    stack.callback(idle[0].stop)
                child, batch = idle.pop(), waiting.popleft()
                child.send(_compare, batch, {s: paths[s] for pair in batch for s in pair})
                busy.append((child, batch))
            progress(done, len(pairs))
            child, batch = busy.popleft()
            done += len(batch)
            with contextlib.suppress(ChildError, ChildDiedError):
                results = child.receive()
                idle.append(child)
                with db.writing():
                    comparisons.save(db, results.verdicts, results.bandwidths)


def _readable_paths(db: Database, sounds: set[int]) -> dict[int, str]:
    """Return the absolute path of a file that still holds each sound, if there is one."""
    sound_of = {
        track: sound
        for sound, ids in comparisons.tracks_by_sound(db).items()
        if sound in sounds
        for track in ids
    }
    root, paths = facts.root(db), tracks.paths(db, sound_of)
    return {
        sound_of[file.track]: paths[file.track]
        for file in files.by_ids(db, sound_of)
        if file.track in paths and is_unchanged(root, file)
    }


def _batches(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Divide pairs so that those that share a sound stay together, and it is decoded once."""
    set_of = {s: index for index, sounds in enumerate(comparisons.connected(pairs)) for s in sounds}
    related = defaultdict(list)
    for pair in pairs:
        related[set_of[pair.first]].append(pair)
    return [
        group[start : start + BATCH_PAIRS]
        for group in related.values()
        for start in range(0, len(group), BATCH_PAIRS)
    ]


def _compare(pairs: Sequence[Pair], paths: Mapping[int, str]) -> _Results:
    """In a child process, compare the pairs whose files can be decoded."""
    from ...audio.comparison import MAX_DIFFERENCE, difference, read_sound

    sounds = {}
    for sound, path in paths.items():
        with contextlib.suppress(UnreadableError):
            sounds[sound] = read_sound(Path(path))
    verdicts = {
        pair: difference(sounds[pair.first], sounds[pair.second]) <= MAX_DIFFERENCE
        for pair in pairs
        if pair.first in sounds and pair.second in sounds
    }
    return _Results(verdicts, {sound: decoded.bandwidth for sound, decoded in sounds.items()})
