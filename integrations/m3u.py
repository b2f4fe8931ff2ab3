"""Writing M3U8 playlists, and reading the M3U playlists of any player."""

import os
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from .accents import as_on_disk
from .entries import UNPRINTABLE, Entry, one_line
from .errors import IntegrationError, printable
from .files import read_lines, write_file

# This is enough for about 300,000 tracks with their titles.
MAX_PLAYLIST_BYTES = 64 << 20
_FILE_URI = re.compile("file:(?://[^/]*)?", re.IGNORECASE)
_OTHER_URI = re.compile("[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_OTHER_FORMATS = ("<?xml", "<playlist", "<?wpl", "<asx", "[playlist]")


def write_playlist(path: Path, entries: Iterable[Entry], *, relative: bool = False) -> None:
    """Write an M3U8 file.

    Its paths are absolute, or relative to its folder if `relative` is set.
    """
    write_file(path, format_playlist(entries, path.parent if relative else None))


def format_playlist(entries: Iterable[Entry], folder: Path | None) -> bytes:
    """Return a playlist whose paths are relative to `folder`, or absolute without one."""
    # The system resolves ".." from a folder's real path, even if a link led to the folder.
    base = os.path.realpath(folder) if folder else None
    lines = ["#EXTM3U"]
    for entry in entries:
        title = one_line(" - ".join(filter(None, (entry.artist, entry.title or entry.path.stem))))
        lines.append(f"#EXTINF:{round(entry.duration or -1)},{title}")
        lines.append(_location(entry.path, base))
    return "\n".join([*lines, ""]).encode()


def read_playlist(path: Path) -> list[Path]:
    """Return the absolute paths in an M3U or M3U8 file, even of missing files, but no streams."""
    folder = os.path.realpath(path.parent)
    paths: list[Path] = []
    for line in map(str.strip, read_lines(path, MAX_PLAYLIST_BYTES)):
        if not paths and line.lower().startswith(_OTHER_FORMATS):
            raise IntegrationError(
                f"{printable(path)} is another kind of playlist. Save it as M3U."
            )
        if uri := _FILE_URI.match(line):
            paths.append(_resolve_line(folder, _unquote(line[uri.end() :])))
        elif line.startswith("#"):
            # Most players write a name such as "#1 Crush.mp3" as it is, so it looks like a comment.
            if os.path.isfile(os.path.join(folder, line)):
                paths.append(Path(folder, line))
        elif line and not _OTHER_URI.match(line):
            paths.append(_resolve_line(folder, line))
    return paths


def _location(path: Path, base: str | None) -> str:
    """Return a track's playlist line: its path, or a file URI if a line cannot hold the path."""
    text = os.path.relpath(path, base) if base else str(path)
    if UNPRINTABLE.search(text) or text[-1].isspace():
        return path.as_uri()
    return f"./{text}" if text[0] in "#\ufeff" or text[0].isspace() else text


def _unquote(text: str) -> str:
    return unquote(text, errors="surrogateescape").replace("\0", "%00")


def _resolve_line(folder: str, text: str) -> Path:
    """Return the path that a line of a playlist in `folder` refers to.

    Backslashes, quotes, percent-encoding and both forms of accents are tried until a file exists.
    """
    slashed = os.path.expanduser(text.strip('"').replace("\\", "/"))
    spellings = [text, slashed, _unquote(slashed)]
    paths = [os.path.normpath(os.path.join(folder, s)) for s in dict.fromkeys(spellings)]
    present = filter(os.path.exists, chain(paths, map(as_on_disk, paths)))
    return Path(next(present, os.path.normpath(os.path.join(folder, slashed))))
