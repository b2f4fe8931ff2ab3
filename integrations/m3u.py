"""Writing M3U8 playlists, and reading the M3U playlists of any player."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from .accents import as_on_disk
from .entries import UNPRINTABLE, Entry, one_line
from .errors import IntegrationError, printable
from .files import LineDecoder, read_lines
from .path_mappings import (
    FILE_URI,
    PathMapping,
    is_absolute,
    path_of_location,
    percent_decoded,
    rewrite,
    uri_path,
)

# This is enough for about 300,000 tracks with their titles.
MAX_PLAYLIST_BYTES = 64 << 20
_HEADER = "#EXTM3U"
_OTHER_URI = re.compile("[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_OTHER_FORMATS = ("<?xml", "<playlist", "<?wpl", "<asx", "[playlist]")


@dataclass(frozen=True, slots=True)
class PathStyle:
    """How a playlist spells its paths: relative to its folder, rewritten, or as they are."""

    relative: bool = False
    mappings: tuple[PathMapping, ...] = ()


ABSOLUTE = PathStyle()


class PlaylistFormatter:
    """A writer of M3U8 text. It caches its lines, since an export lists a track many times."""

    def __init__(self, style: PathStyle = ABSOLUTE) -> None:
        self._style = style
        self._information: dict[str, str] = {}  # by path, which hashes faster than an entry
        self._absolute_line = cache(lambda path: _line(rewrite(path, style.mappings)))
        self._relative_folder = cache(os.path.relpath)
        # The system resolves ".." from a folder's real path, even if a link led to the folder.
        self._real_folder = cache(os.path.realpath)

    def playlist(
        self, entries: Iterable[Entry], folder: Path, name: str = "", opening: Sequence[str] = ()
    ) -> bytes:
        """Return the content of a playlist that will lie in `folder`.

        The `opening` lines stand between the header and the entries.
        """
        lines = [_HEADER, f"#PLAYLIST:{one_line(name)}"] if name else [_HEADER]
        lines += opening
        for entry in entries:
            if (path := entry.path) not in self._information:
                self._information[path] = _information(entry)
            lines += self._information[path], self.location(path, folder)
        return "\n".join([*lines, ""]).encode()

    def location(self, path: str, folder: Path) -> str:
        """Return the line that names the track at an absolute path, for a playlist in `folder`."""
        if not self._style.relative:
            return self._absolute_line(path)
        parent, _, name = path.rpartition("/")
        way = self._relative_folder(parent or "/", self._real_folder(folder))
        return _line(f"{way}/{name}".removeprefix("./"), absolute=path)


def location_line(position: int) -> int:
    """Return the index of the line that has an entry's path, if only the header comes first."""
    return 2 * (position + 1)


def _information(entry: Entry) -> str:
    title = one_line(" - ".join(filter(None, (entry.artist, entry.shown_title))))
    return f"#EXTINF:{round(entry.duration or -1)},{title}"


def _line(path: str, absolute: str = "") -> str:
    """Return a path as a line of a playlist, or a URI if a line cannot hold it."""
    if UNPRINTABLE.search(path) or path[-1].isspace():
        path = absolute or path
        return f"file://{uri_path(path)}" if is_absolute(path) else uri_path(path)
    return f"./{path}" if path[0] in "#\ufeff" or path[0].isspace() else path


def read_playlist(
    path: Path, mappings: Sequence[PathMapping] = (), decode: LineDecoder | None = None
) -> list[Path]:
    """Return the absolute paths in an M3U or M3U8 file, even of missing files, but no streams.

    The `mappings` have slashes in their sources, even in those from Windows.
    """
    return list(paths_by_line(path, mappings, decode).values())


def paths_by_line(
    path: Path, mappings: Sequence[PathMapping], decode: LineDecoder | None
) -> dict[int, Path]:
    """Return the paths that `read_playlist` does, by the numbers of their lines."""
    folder = os.path.realpath(path.parent)
    paths: dict[int, Path] = {}
    for number, line in body_by_line(path, decode).items():
        if not paths and line.lower().startswith(_OTHER_FORMATS):
            raise IntegrationError(
                f"{printable(path)} is another kind of playlist. Save it as M3U."
            )
        if line.startswith("#"):
            # Most players write a name such as "#1 Crush.mp3" as it is, so it looks like a comment.
            if os.path.isfile(os.path.join(folder, line)):
                paths[number] = Path(folder, line)
        elif FILE_URI.match(line) or not _OTHER_URI.match(line):
            paths[number] = _resolve_line(folder, rewrite(path_of_location(line), mappings))
    return paths


def body_by_line(path: Path, decode: LineDecoder | None) -> dict[int, str]:
    """Return the lines of an M3U file by their numbers, without its header and blank lines."""
    lines = enumerate(map(str.strip, read_lines(path, MAX_PLAYLIST_BYTES, decode)), 1)
    return {number: line for number, line in lines if line not in ("", _HEADER)}


def _resolve_line(folder: str, text: str) -> Path:
    """Return the path that a line of a playlist in `folder` refers to.

    Backslashes, quotes, percent-encoding and both forms of accents are tried until a file exists.
    """
    slashed = os.path.expanduser(text.strip('"').replace("\\", "/"))
    spellings = [text, slashed, percent_decoded(slashed)]
    paths = [os.path.normpath(os.path.join(folder, s)) for s in dict.fromkeys(spellings)]
    present = filter(os.path.exists, chain(paths, map(as_on_disk, paths)))
    return Path(next(present, os.path.normpath(os.path.join(folder, slashed))))
