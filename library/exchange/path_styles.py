"""Checking how the user wants the paths in playlists and exports to be spelled."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...integrations.accents import as_on_disk
from ...integrations.m3u import PathStyle, paths_by_line, read_playlist
from ...integrations.path_mappings import PathMapping, parse_mapping, with_slashes
from ...storage.errors import TunetreeError
from ..legacy_text import legacy_decoder
from ..library import Library
from ..typed_paths import expand_home


def path_style(library: Library, relative: bool, mappings: Iterable[str]) -> PathStyle:
    """Return the style for mappings that `resolve_mappings` has returned."""
    style = PathStyle(
        relative,
        tuple(
            PathMapping(os.path.normpath(library.absolute(mapping.source)), mapping.target)
            for mapping in map(parse_mapping, mappings)
        ),
    )
    if style.relative and style.mappings:
        raise TunetreeError("relative paths have no start to rewrite; drop --relative or --map")
    return style


def resolve_mappings(library: Library, typed: Sequence[str]) -> tuple[str, ...]:
    """Return each FROM=TO in the form to store, or raise `TunetreeError` if FROM is no folder.

    A FROM within the root becomes relative to it, so that the mapping holds when the root moves.
    """
    resolved = []
    for mapping in map(parse_mapping, typed):
        source = _local_path(mapping.source)
        if not os.path.isdir(source):
            raise TunetreeError(
                f"{mapping.source} is no folder here; put the local one first,"
                f" as in {library.root}=/music"
            )
        # The root may have been given by way of a link, and FROM not, or the other way round.
        within = os.path.relpath(os.path.realpath(source), os.path.realpath(library.root))
        if within.partition("/")[0] != os.pardir:
            source = within
        resolved.append(f"{source}={mapping.target}")
    return tuple(resolved)


def incoming_mappings(typed: Sequence[str]) -> list[PathMapping]:
    """Return the mappings for the paths in an imported file, which lead to folders here.

    One that is written as for an export, with the local folder first, is turned round.
    """
    mappings = []
    for mapping in map(parse_mapping, typed):
        there, here = mapping.source, mapping.target
        if not (here and os.path.isdir(_local_path(here))):
            there, here = here, there
        if not os.path.isdir(_local_path(here)):
            raise TunetreeError(
                f"neither `{here}` nor `{there}` is a folder here; map as in 'D:\\Music=~/Music'"
            )
        mappings.append(PathMapping(with_slashes(there), _local_path(here)))
    return mappings


def paths_in(library: Library, playlist: Path, mappings: Sequence[str] = ()) -> dict[int, Path]:
    """Return the local paths in an M3U file, by the numbers of their lines.

    It may have been written with these mappings. Without any, a path that leads nowhere is tried
    from the library's root, since MPD's playlists start at its music folder.
    """
    style, decode = (
        path_style(library, False, resolve_mappings(library, mappings)),
        legacy_decoder(),
    )
    back = [PathMapping(with_slashes(m.target), m.source) for m in style.mappings]
    paths = paths_by_line(playlist, (), decode)
    restored = read_playlist(playlist, back or [PathMapping("", library.root)], decode)
    for line, local in zip(list(paths), restored, strict=True):
        if (back or not leads_somewhere(library, paths[line])) and library.find_all(str(local)):
            paths[line] = local
    return paths


def leads_somewhere(library: Library, path: Path) -> bool:
    """Say whether a path is that of a file here or of a track, which may be missing."""
    return os.path.exists(path) or bool(library.find_all(str(path)))


def _local_path(typed: str) -> str:
    return as_on_disk(os.path.abspath(expand_home(typed, os.curdir)))


def count_unmapped(style: PathStyle, paths: Sequence[str]) -> int:
    """Return how many paths a style with mappings leaves as they are. Raise if that is all."""
    if not (style.mappings and paths):
        return 0
    unmapped = sum(not any(m.applies_to(path) for m in style.mappings) for path in paths)
    if unmapped == len(paths):
        raise TunetreeError(
            f"no track lies below {style.mappings[0].source}; map a folder above {paths[0]}"
        )
    return unmapped
