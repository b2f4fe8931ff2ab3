"""Resolving the arguments of the `file` command: its tracks, its folders and its destination."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from ...storage.scanned import files
from ..browse.hierarchies import hierarchy
from ..library import Library


@dataclass(frozen=True)
class FilingArguments:
    """The tracks that the user asked to file, and the folders among the arguments.

    `tracks` includes all tracks below those folders. `folders` are paths as the library stores
    them.
    """

    tracks: list[Track]
    folders: list[str]


def resolve_arguments(library: Library, references: Iterable[str]) -> FilingArguments:
    """Resolve arguments, each a track's id or the path of a track, an image or a folder."""
    ids: list[int] = []
    folders = []
    for typed in references:
        existing = (p for p in library.spellings(typed) if os.path.isdir(library.absolute(p)))
        if not typed or (folder := next(existing, None)) is None:
            ids += library.find_all(typed) or [library.track(typed).id]
            continue
        if not folder:
            raise TunetreeError(f"{typed} holds the whole library; name folders or tracks in it")
        if library.find(typed) is not None:
            raise TunetreeError(
                f"{typed} is both a folder and a track's id; write {typed}/ or the track's path"
            )
        if not (below := [file.track for file in files.present(library.db, folder)]):
            raise TunetreeError(
                f"{typed} holds no track of {library.root}; run `tunetree scan` if it is new"
            )
        ids += below
        folders.append(folder)
    return FilingArguments(library.tracks(dict.fromkeys(ids)), folders)


def folder_in_root(library: Library, folder: str) -> str:
    """Return a typed folder as a path relative to the root. It need not exist yet."""
    inside = [path for path in library.spellings(folder) if not os.path.isabs(path)]
    if not inside or not folder.strip():
        raise TunetreeError(f"{folder} is outside {library.root}; choose a folder inside it")
    if existing := [path for path in inside if os.path.isdir(library.absolute(path))]:
        return existing[0]
    top = inside[-1].split("/")[0]
    if top.startswith("~") and folder.startswith(top) and not os.path.isdir(library.absolute(top)):
        raise TunetreeError(f"{top} is no user's home; write ./{folder} for a folder of that name")
    # A part that is a group's name, or a folder's name in another letter case, means that folder.
    node, missing = hierarchy(library, "learned").root, inside[-1].split("/")
    while missing and (child := node.child(missing[0])) and child.folder:
        node, missing = child, missing[1:]
    return os.path.join((node.folder or "").removeprefix(library.root).lstrip("/"), *missing)
