"""Storing an export's playlists in MPD, and remembering which of its playlists those are."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from ...integrations.entries import Crate
from ...integrations.path_mappings import PathMapping
from ...integrations.players import (
    MusicFolder,
    PlaylistRecords,
    StoredPlaylist,
    find_address,
    store_in_mpd,
)
from ...storage.user_data import exports, mpd_playlists
from ...storage.user_data.mpd_playlists import MpdPlaylist
from ..library import Library
from . import mpd
from .export_lock import sole_exporter


def store(
    library: Library, target: str, crates: Sequence[Crate], mappings: Sequence[PathMapping] = ()
) -> list[str]:
    """Replace the playlists of the export `target`, and return the paths that MPD lacks."""
    folder = MusicFolder(Path(library.root), mpd.music_folder())
    unknown = store_in_mpd(crates, _records(library, target), folder, mappings)
    mpd.remember_use(library)
    return sorted(unknown)


def remove_all(library: Library) -> None:
    """Delete the unedited playlists of every export from MPD, and stop keeping them current."""
    with sole_exporter(library):
        for target in {playlist.target for playlist in mpd_playlists.every(library.db)}:
            store(library, target, ())
        for export in exports.every(library.db):
            if export.format == "mpd":
                exports.delete(library.db, export.target)


def _records(library: Library, target: str) -> PlaylistRecords:
    """Return what exports have stored at any address, since one MPD may have several."""
    server, stored = str(find_address(os.environ)), mpd_playlists.every(library.db)

    def save(playlists: Collection[StoredPlaylist]) -> None:
        rows = (MpdPlaylist(target, server, p.name, p.digest, p.modified) for p in playlists)
        mpd_playlists.replace(library.db, target, server, rows)

    return PlaylistRecords(
        frozenset(_as_stored(playlist) for playlist in stored if playlist.target == target),
        frozenset(_as_stored(playlist) for playlist in stored if playlist.target != target),
        save,
    )


def _as_stored(playlist: MpdPlaylist) -> StoredPlaylist:
    return StoredPlaylist(playlist.name, playlist.digest, playlist.modified)
