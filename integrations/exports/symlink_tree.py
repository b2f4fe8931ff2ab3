"""Exporting a view as a tree of symbolic links, which any player or file manager can browse."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..entries import Crate
from .export_folder import UniqueNames, synchronise


def export_links(crate: Crate, target: Path) -> None:
    """Write a folder for each group, and in it a link to each track under the track's name."""
    synchronise(target, dict(_links(crate, "")))


def _links(crate: Crate, prefix: str) -> Iterator[tuple[str, Path]]:
    names = UniqueNames()
    for child in crate.children:
        yield from _links(child, f"{prefix}{names.for_group(child.name)}/")
    # Sorting lets tracks with equal names keep their numbers when the group's order changes.
    for path in sorted((entry.path for entry in crate.entries), key=str):
        yield prefix + names.for_file(*os.path.splitext(path.name)), path
