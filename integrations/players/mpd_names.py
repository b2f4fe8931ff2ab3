"""Translating between local paths and the names by which MPD knows the same songs."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ...conventions.cue_paths import split_song_path
from ..errors import IntegrationError, printable

if TYPE_CHECKING:
    from mpd import MPDClient

Song = Mapping[str, Any]


class MusicFolder:
    """A translator between local paths and MPD's names, which are relative to its music folder.

    Unless it is configured, that folder is unknown. It may be the library's root, lie above or
    below it, or link to it, so a name and its path are matched by their common ending. If they
    share little more than the file name, their modification times must agree too.

    A file that has moved into or out of a folder also ends like its old name, which MPD lists until
    it is updated. A name that does not start at or above the root must therefore be readable.
    """

    def __init__(self, root: Path, configured: Path | None) -> None:
        self._root, self._configured = root, configured
        # This is a local folder and MPD's prefix for it, as learned from the last match.
        self._known_prefix: tuple[Path, str] | None = None

    def name_of(self, path: Path, client: "MPDClient") -> str | None:
        """Return MPD's name for a local file, or None if none is found."""
        if self._configured:
            for folder in (self._configured, self._configured.resolve()):
                if path.is_relative_to(folder):
                    return str(path.relative_to(folder))
            return None
        if self._known_prefix and path.is_relative_to(self._known_prefix[0]):
            name = self._known_prefix[1] + str(path.relative_to(self._known_prefix[0]))
            if songs_named(client, name):
                return name
        relative_path = str(
            path.relative_to(self._root if path.is_relative_to(self._root) else "/")
        )
        matches = [
            (_same_mtime(song, path), len(song["file"]), song["file"], folder)
            for folder in path.parents
            for song in songs_named(client, str(path.relative_to(folder)))
            if self._root.is_relative_to(folder) or _is_same_file(client, song, path)
        ]
        if matches:
            *_, name, folder = max(matches)
            self._known_prefix = folder, ""
            return str(name)
        for song in client.search("file", f"/{relative_path}", "window", "0:50"):
            if song["file"].endswith(f"/{relative_path}") and _is_same_file(client, song, path):
                self._known_prefix = self._root, song["file"].removesuffix(relative_path)
                return str(song["file"])
        return None

    def folder_names(
        self, folders: Iterable[Path], files: Iterable[Path], client: "MPDClient"
    ) -> list[str]:
        """Return MPD's names for those of the folders that lie in its music folder, which is "".

        A folder may be new or gone, so the music folder is found from the first of `files` that
        MPD knows.
        """
        if self._configured:
            prefixes = [(self._configured, ""), (self._configured.resolve(), "")]
        else:
            found = any(self.name_of(file, client) for file in files)
            prefixes = [self._known_prefix] if found and self._known_prefix else []
        return [
            "/".join(PurePosixPath(prefix, folder.relative_to(local)).parts)
            for folder in folders
            for local, prefix in prefixes
            if folder.is_relative_to(local)
        ]

    def path_of(self, song: Song) -> Path | None:
        """Return the local path of a song that MPD reports, or None if none is found."""
        name = PurePosixPath(song["file"])
        if self._configured or name.is_absolute():
            return (self._configured or self._root) / name
        above = [folder / name for folder in (self._root, *self._root.parents)]
        below = [folder / name for folder in _subfolders(self._root)]
        linked = [self._root.joinpath(*name.parts[skip:]) for skip in range(1, len(name.parts))]
        confirmed = (path for path in (*above, *below, *linked) if _same_mtime(song, path))
        return next(confirmed, None) or next((path for path in above if _audio_files(path)), None)


def songs_named(client: "MPDClient", name: str) -> list[Song]:
    """Return the songs in MPD's database that have exactly this name, which are one or none."""
    from mpd import CommandError, FailureResponseCode

    try:
        return [song for song in client.lsinfo(name) if song.get("file") == name]
    except CommandError as error:
        if error.errno is FailureResponseCode.PERMISSION:
            raise
        return []


def unknown_track_error(path: Path) -> IntegrationError:
    return IntegrationError(
        f"MPD does not know {printable(path)}. Run `mpc update`, and check its music folder."
    )


def range_start(song: Song) -> float | None:
    """Return the second of its file at which a song starts, or None if it is a whole file."""
    return float(song["range"].partition("-")[0]) if "range" in song else None


def _subfolders(root: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return [Path(child) for child in os.scandir(root) if child.is_dir()]
    return []


def _audio_files(path: Path) -> list[Path]:
    """Return the files that may hold a path's audio: itself, or those beside a song's sheet."""
    with contextlib.suppress(OSError):
        if split_song_path(str(path)) and path.parent.is_file():
            return [file for file in path.parent.parent.iterdir() if file.is_file()]
    return [path] if os.path.isfile(path) else []


def _is_same_file(client: "MPDClient", song: Song, path: Path) -> bool:
    """Say whether a song has a file's time of modification, and MPD can still read it."""
    from mpd import CommandError

    if not _same_mtime(song, path):
        return False
    try:
        client.readcomments(song["file"])
    except CommandError:
        return False
    return True


def _same_mtime(song: Song, path: Path) -> bool:
    try:
        modified = datetime.fromisoformat(song["last-modified"]).timestamp()
        return any(modified == int(file.stat().st_mtime) for file in _audio_files(path))
    except (OSError, KeyError):
        return False
