"""Comparing the top-level folders with the rest of the library, for containers and mirrors."""

import os
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from ...storage.database import Database
from ...storage.scanned import folders, tags
from ...storage.scanned.folders import Contents, Folder
from ..paths import within
from . import transcoded_copies
from .containers import is_container
from .roles import is_top_level

# So many of a folder's tracks are looked for elsewhere.
MIRROR_SAMPLE = 100

_ROOT = Folder(0, "")
_PATH = attrgetter("path")


def survey_top_level(db: Database, growing: Collection[int]) -> list[tuple[Folder, Folder]]:
    """Return the folders that may be containers or mirrors, as they are and as they should be.

    `growing` are the taste folders that tracks have just entered.
    """
    candidates = folders.unspecific(db)
    if not candidates:
        return []
    library = sorted(folders.contents(db), key=_PATH)
    inside = {folder: _within(library, folder.path) for folder in candidates}
    mirrors = _find_mirrors(db, inside, library)
    originals = [c for c in library if not any(within(c.path, m.path) for m in mirrors)]
    total = sum(contents.tracks for contents in originals)
    surveyed = []
    for folder in candidates:
        # The cheap test comes first, since a library may have thousands of candidates.
        possible = folder.container or 2 * sum(c.tracks for c in inside[folder]) > total
        container = possible and folder not in mirrors and is_container(folder, originals, growing)
        if (container, folder in mirrors) != (folder.container, folder.transcoded):
            revised = replace(folder, container=container, transcoded=folder in mirrors)
            surveyed.append((folder, revised))
    return surveyed


def _within(library: Sequence[Contents], path: str) -> list[Contents]:
    """Return the contents of a folder and of those below it, from a list in order of path."""
    # "0" is the character after "/".
    start, end = (bisect_left(library, bound, key=_PATH) for bound in (path, f"{path}0"))
    return [contents for contents in library[start:end] if within(contents.path, path)]


def _find_mirrors(
    db: Database, inside: dict[Folder, list[Contents]], library: list[Contents]
) -> set[Folder]:
    parents = {folder.path for folder in (_ROOT, *inside) if is_top_level(folder)}
    tops = {f: held for f, held in inside.items() if held and os.path.dirname(f.path) in parents}
    total = sum(contents.tracks for contents in library)
    suspects = {*transcoded_copies.suspects({_ROOT: library} | tops, total)}
    suspects.update(folder for folder in tops if folder.transcoded)
    found = set()
    for folder in suspects:
        sample = tags.below(db, folder.path, MIRROR_SAMPLE)
        if transcoded_copies.is_mirror(folder, sample, tags.namesakes(db, sample)):
            found.add(folder)
    return found
