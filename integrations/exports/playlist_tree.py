"""Exporting a view as folders of M3U8 playlists, which together list each track once."""

from collections.abc import Iterator
from pathlib import Path

from ..entries import Crate
from ..m3u import format_playlist
from .export_folder import UniqueNames, synchronise


def export_m3u(crate: Crate, target: Path, *, relative: bool = False) -> None:
    """Write "Name.m3u8" for the tracks directly in each group, and "Name/" for its subgroups."""
    top = (*crate.children, Crate(crate.name, crate.entries))
    contents = {
        path: format_playlist(group.entries, (target / path).parent if relative else None)
        for path, group in _playlists(top, "")
    }
    synchronise(target, contents)


def _playlists(crates: tuple[Crate, ...], prefix: str) -> Iterator[tuple[str, Crate]]:
    names = UniqueNames()
    for crate in crates:
        # Without this, a group "A.m3u8" would get a folder where the playlist of "A" belongs.
        path = prefix + names.for_group(crate.name.replace(".m3u8", "_m3u8"))
        if crate.entries:
            yield f"{path}.m3u8", crate
        yield from _playlists(crate.children, f"{path}/")
