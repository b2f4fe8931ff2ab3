"""A folder that an export keeps current, in which it touches only what it wrote itself."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from pathvalidate import sanitize_filename

from ...conventions.file_names import EXPORT_MARKER
from ..entries import one_line
from ..errors import IntegrationError, explained, shown
from ..files import write_file

_NAME_BYTES = 255
# A first export takes only a folder that holds nothing but these, so as not to litter another.
_HARMLESS = (".m3u", ".m3u8", ".pls", ".xspf", ".xml", ".txt", ".md")

Plan = Mapping[str, bytes | Path]
"""For each path within the folder, a file's content or the place that a link points to."""


class Names:
    """Hands out file names for one folder that differ even where letter case does not count."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {EXPORT_MARKER: 1}

    def for_group(self, name: str) -> str:
        """Return a name that is valid on any file system, with room for a suffix."""
        plain = one_line(name).replace("/", "-").lstrip(". ")
        return self.for_file(sanitize_filename(plain, max_len=200) or "Unnamed", "")

    def for_file(self, stem: str, suffix: str) -> str:
        name = stem + suffix
        wanted = name.casefold()
        while name.casefold() in self._taken:
            self._taken[wanted] += 1
            ending = f" ({self._taken[wanted]}){suffix}"
            while stem and len(os.fsencode(stem + ending)) > _NAME_BYTES:
                stem = stem[:-1]
            name = stem + ending
        self._taken[name.casefold()] = 1
        return name


def synchronise(target: Path, plan: Plan) -> None:
    """Make `target` hold the plan in place of the last export, or refuse before any change."""
    wanted = {path: "file" if isinstance(item, bytes) else "link" for path, item in plan.items()}
    for folder in {os.path.dirname(path) for path in plan}:
        while folder:
            wanted[folder], folder = "folder", os.path.dirname(folder)
    with explained("write to", target):
        listed = _read_marker(target)
        present = dict(_survey(target, ""))
        ours = {path: kind for path, kind in present.items() if (path, kind) in listed}
        _check_way(target, wanted, present, ours)
        target.mkdir(parents=True, exist_ok=True)
        # Listing both exports first means that the next one can finish after a crash.
        _write_marker(target, ours.items() | wanted.items())
        for path in sorted(dict(ours.items() - wanted.items()), reverse=True):
            _remove(target / path, ours[path])
        for path in sorted(wanted):
            _create(os.path.join(target, path), plan.get(path))
        _write_marker(target, set(wanted.items()))


def _read_marker(target: Path) -> set[tuple[str, str]]:
    if not (target / EXPORT_MARKER).exists():
        for child in target.iterdir() if target.exists() else ():
            if not child.name.startswith(".") and child.suffix.lower() not in _HARMLESS:
                raise IntegrationError(
                    f"{shown(target)} holds other things, such as {shown(child.name)}. "
                    "Export to a new or empty folder."
                )
        return set()
    try:
        return {(path, kind) for path, kind in json.loads((target / EXPORT_MARKER).read_bytes())}
    except (ValueError, TypeError):
        raise IntegrationError(
            f"{shown(target / EXPORT_MARKER)} is damaged. "
            "Remove the export, or choose another folder."
        ) from None


def _write_marker(target: Path, listed: set[tuple[str, str]]) -> None:
    write_file(target / EXPORT_MARKER, json.dumps(sorted(listed)).encode())


def _survey(target: Path, prefix: str) -> Iterator[tuple[str, str]]:
    """Yield the path and kind of all that lies below `target`, without following links."""
    with contextlib.suppress(FileNotFoundError):
        for child in list(os.scandir(target / prefix)):
            kind = "link" if child.is_symlink() else "folder" if child.is_dir() else "file"
            yield prefix + child.name, kind
            if kind == "folder":
                yield from _survey(target, f"{prefix}{child.name}/")


def _check_way(
    target: Path, wanted: dict[str, str], present: dict[str, str], ours: dict[str, str]
) -> None:
    for path in sorted(present.keys() - ours.keys()):
        place, is_folder = path, present[path] == "folder"
        while place:
            if place in wanted and not (is_folder and wanted[place] == "folder"):
                raise IntegrationError(
                    f"{shown(target / path)} is in the way, and no export wrote it. "
                    "Move it, or export to another folder."
                )
            place, is_folder = os.path.dirname(place), True


def _remove(path: Path, kind: str) -> None:
    if kind != "folder":
        path.unlink()
    elif not any(path.iterdir()):
        path.rmdir()


def _create(path: str, item: bytes | Path | None) -> None:
    if item is None:
        os.makedirs(path, exist_ok=True)
    elif isinstance(item, bytes):
        write_file(Path(path), item)
    else:
        with contextlib.suppress(FileNotFoundError):
            if os.readlink(path) == str(item):
                return
            os.unlink(path)
        os.symlink(item, path)
