"""Finding containers and mirrors by comparing folders with the rest of the library.

A container holds nearly all of the library. A mirror holds converted copies of songs that are
elsewhere in it. Neither is a taste folder.
"""

import os
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import folders, tags
from ...storage.scanned.folders import Folder, TrackCounts
from ..paths import within
from . import transcoded_copies
from .container_folders import is_container
from .roles import is_top_level

# The number of a suspected mirror's tracks that are looked for elsewhere in the library.
MIRROR_SAMPLE = 100

_ROOT = Folder(0, "")
_PATH = attrgetter("path")


def find_containers_and_mirrors(
    db: Database, growing: Collection[int]
) -> list[tuple[Folder, Folder]]:
    """Return each folder whose `container` or `transcoded` flag must change, before and after.

    `growing` are the ids of the taste folders that tracks have just entered. Nothing is stored.
    """
    candidates = folders.possible_containers(db)
    if not candidates:
        return []
    library = sorted(folders.detailed_counts(db), key=_PATH)
    inside = {folder: _subtree_counts(library, folder.path) for folder in candidates}
    mirrors = _find_mirrors(db, inside, library)
    originals = [c for c in library if not any(within(c.path, m.path) for m in mirrors)]
    total = sum(counts.tracks for counts in originals)
    changes = []
    for folder in candidates:
        # The cheap test comes first, since a library may have thousands of candidates.
        possible = folder.container or 2 * sum(c.tracks for c in inside[folder]) > total
        container = possible and folder not in mirrors and is_container(folder, originals, growing)
        if (container, folder in mirrors) != (folder.container, folder.transcoded):
            revised = replace(folder, container=container, transcoded=folder in mirrors)
            changes.append((folder, revised))
    return changes


def _subtree_counts(library: Sequence[TrackCounts], path: str) -> list[TrackCounts]:
    """Return the entries for a folder and those below it. `library` must be sorted by path."""
    # "0" is the character after "/".
    start, end = (bisect_left(library, bound, key=_PATH) for bound in (path, f"{path}0"))
    return [counts for counts in library[start:end] if within(counts.path, path)]


def _find_mirrors(
    db: Database, inside: dict[Folder, list[TrackCounts]], library: list[TrackCounts]
) -> set[Folder]:
    """Return the mirrors among some folders. `inside` has the counts of each one's subtree."""
    parents = {folder.path for folder in (_ROOT, *inside) if is_top_level(folder)}
    tops = {f: rows for f, rows in inside.items() if rows and os.path.dirname(f.path) in parents}
    total = sum(counts.tracks for counts in library)
    suspects = {*transcoded_copies.mirror_candidates({_ROOT: library} | tops, total)}
    suspects.update(folder for folder in tops if folder.transcoded)
    # While tags are read again, a mirror's may differ from those of its originals for a time.
    mirrors = {folder for folder in tops if folder.transcoded and facts.count(db, "rereading")}
    for folder in suspects - mirrors:
        sample = tags.below(db, folder.path, MIRROR_SAMPLE)
        if transcoded_copies.is_mirror(folder, sample, tags.with_same_song(db, sample)):
            mirrors.add(folder)
    return mirrors
