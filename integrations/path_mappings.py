"""Rewriting the start of a path, for a program that sees the same files in another place."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, unquote

from .errors import IntegrationError, printable

_DRIVE = re.compile("[A-Za-z]:")
# This matches the start of a file URI: its scheme, its host, and the slash before any drive.
FILE_URI = re.compile(
    "file:(?://(?![a-z]:)[^/]*|//)?(?:/(?=[a-z](?::|%3a)[/\\\\]))?", re.IGNORECASE
)
_DRIVE_WITHOUT_SEPARATOR = re.compile(r"[A-Za-z]:[^\\/]")


@dataclass(frozen=True, slots=True)
class PathMapping:
    """A folder, and what takes its place at the start of a path."""

    source: str  # may be empty, to put the target before any path but a Windows one
    target: str  # may be a Windows path or a relative one, or empty to drop the folder

    @property
    def separator(self) -> str:
        """The character between the names of a rewritten path, which follows the target's style."""
        return "\\" if "\\" in self.target or _DRIVE.fullmatch(self.target) else "/"

    def applies_to(self, path: str) -> bool:
        if not self.source:
            return not is_windows_path(path)
        return path.startswith(f"{self.source.rstrip('/')}/")


def parse_mapping(text: str) -> PathMapping:
    """Return the mapping that is written as FROM=TO, or raise IntegrationError."""
    source, equals, target = text.partition("=")
    if not (source and equals) or re.search("[\0\r\n]", text):
        raise IntegrationError(
            f"`{printable(text)}` maps no folder. Write FROM=TO, as in ~/Music=/music."
        )
    for side in filter(_DRIVE_WITHOUT_SEPARATOR.match, (source, target)):
        raise IntegrationError(
            f"{printable(side)} has no backslash after its drive. "
            "Put the mapping in single quotes, or the shell removes them."
        )
    return PathMapping(source, target)


def rewrite(path: str, mappings: Iterable[PathMapping]) -> str:
    """Return `path` with its start replaced by the mapping whose folder is the nearest above it."""
    fitting = [mapping for mapping in mappings if mapping.applies_to(path)]
    if not fitting:
        return path
    mapping = max(fitting, key=lambda mapping: len(mapping.source))
    rest = path.removeprefix(f"{mapping.source.rstrip('/')}/")
    start = mapping.target and mapping.target.rstrip("/\\") + "/"
    return (start + rest).replace("/", mapping.separator)


def is_windows_path(path: str) -> bool:
    """Say whether a path begins with a drive letter or with a server's name."""
    return bool(_DRIVE.match(path)) or path.startswith("\\\\")


def is_absolute(path: str) -> bool:
    """Say whether a path is absolute on any system."""
    return path.startswith("/") or is_windows_path(path)


def with_slashes(path: str) -> str:
    """Return a Windows path with slashes for its backslashes, and any other path as it is."""
    return path.replace("\\", "/") if is_windows_path(path) else path


def uri_path(path: str) -> str:
    """Return an absolute path as it is written in a file URI, such as `/D:/My%20Music/a.mp3`."""
    drive = path[:2] if _DRIVE.match(path) else ""
    quoted = quote(os.fsencode(with_slashes(path)[len(drive) :]))
    return f"/{drive}{quoted}" if drive else quoted


def path_of_location(location: str) -> str:
    """Return the path in a file URI, with slashes even on Windows. Any other text is a path."""
    if uri := FILE_URI.match(location := location.strip()):
        location = percent_decoded(location[uri.end() :])
    return with_slashes(location)


def percent_decoded(path: str) -> str:
    """Return a path without its percent escapes, except that of NUL, which no path may hold."""
    return unquote(path, errors="surrogateescape").replace("\0", "%00")
