"""Listing the audio files on disk."""

import contextlib
import errno
import fnmatch
import functools
import os
import re
import stat
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...conventions.file_names import EXPORT_MARKER, may_be_audio
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import folders
from ...storage.scanned.files import Stat
from ..paths import ancestors, within
from .filesystems import mount_table

MAX_DEPTH = 64
# Hidden names, trash, and what file servers and download programs leave about.
LITTER = (
    ".*", "@eaDir", "@__thumb", "@Recycle", "@Recently-Snapshot", "#recycle", "#snapshot",
    "$RECYCLE.BIN", "RECYCLER", "Trash", "Network Trash Folder", "System Volume Information",
    "lost+found", "__MACOSX", "*.download", "*.part.*", "*.tmp.*", "*.temp.*",
)  # fmt: skip
# A name that starts with an ellipsis is a title, such as "...And Justice for All".
_ELLIPSIS = "..."
_NOTHING_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


@dataclass
class WalkResult:
    """What a walk found, by path relative to the root."""

    files: dict[str, Stat] = field(default_factory=dict)
    folders: dict[str, int] = field(default_factory=dict)  # each with its inode
    mount_points: set[str] = field(default_factory=set)  # folders on another file system
    unreadable: dict[str, str] = field(default_factory=dict)  # each with the reason

    def add_folder(self, path: str, status: os.stat_result, *, is_mount_point: bool) -> None:
        self.folders[path] = Stat.of(status).inode
        if path and is_mount_point:
            self.mount_points.add(path)

    def folders_with_music(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self.files}
        return {above for folder in parents for above in ancestors(folder)}


def _matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for names, which matches accents whether they are composed or not."""
    spellings = {unicodedata.normalize(form, p) for p in patterns for form in ("NFC", "NFD")}
    return re.compile("|".join(map(fnmatch.translate, spellings)) or "(?!)", re.IGNORECASE)


class Walker:
    """Walks a root and its outside inboxes, following each linked folder once."""

    def __init__(
        self, root: str, inboxes: Iterable[str], ignored: Iterable[str], patterns: Iterable[str]
    ) -> None:
        self.root = root
        self.inboxes = tuple(inboxes)
        self.steps = 0  # grows while the disk answers
        self.ignored = frozenset(ignored)
        self._litter = _matcher(LITTER)
        self._patterns = _matcher(pattern.strip("/") for pattern in patterns)
        self._in_export = functools.cache(self._lies_in_export)  # for the length of one walk

    @classmethod
    def of(cls, db: Database, patterns: Iterable[str]) -> "Walker":
        return cls(facts.root(db), folders.outside_inboxes(db), folders.ignored(db), patterns)

    @functools.cached_property
    def entrances(self) -> dict[str, str]:
        """The one path by which each real folder is entered, which grows as links are met."""
        return {self._real(top): top for top in (*self.inboxes, "")}

    @functools.cached_property
    def _mounts(self) -> set[str]:
        """The system's mount points. A bind mount is not told by its device."""
        return set(mount_table())

    def everything(self) -> WalkResult:
        survey = WalkResult()
        self._in_export.cache_clear()
        for real, top in list(self.entrances.items()):
            self._descend(top, real, survey)
        return survey

    def some(self, paths: Iterable[str]) -> WalkResult:
        """List these files and folders as the last whole walk would have."""
        survey = WalkResult()
        self._in_export.cache_clear()
        reaches = functools.cache(self.reaches)
        for path in paths:
            folder, name = os.path.split(path)
            if path in self.inboxes:
                self._descend(path, self._real(path), survey)
            elif reaches(folder) and (real := self._visit(path, name, survey, None)):
                self._descend(path, real, survey)
        for folder in survey.folders_with_music() - survey.folders.keys():
            with contextlib.suppress(OSError):
                status = os.stat(os.path.join(self.root, folder))
                crosses = status.st_dev != self._parent_device(folder)
                mounted = crosses or self._real(folder) in self._mounts
                survey.add_folder(folder, status, is_mount_point=mounted)
        return survey

    def _parent_device(self, path: str) -> int | None:
        try:
            return os.stat(os.path.dirname(os.path.join(self.root, path))).st_dev
        except OSError:
            return None

    def _passes_over(self, path: str, name: str) -> bool:
        return bool(
            self._litter.match(name.lstrip(".") if name.startswith(_ELLIPSIS) else name)
            or self._patterns.match(name)
            or self._patterns.match(path)
            or path in self.ignored
        )

    def _lies_in_export(self, folder: str) -> bool:
        markers = (os.path.join(self.root, above, EXPORT_MARKER) for above in ancestors(folder))
        return any(map(os.path.lexists, markers))

    def _is_exported_link(self, path: str, entry: os.DirEntry[str] | None) -> bool:
        """Say whether a file is one of an export's links. Real files beside those are music."""
        linked = entry.is_symlink() if entry else os.path.islink(os.path.join(self.root, path))
        return linked and self._in_export(os.path.dirname(path))

    def _real(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.root, path))

    def reaches(self, folder: str) -> bool:
        """Say whether a walk would enter a folder, which need not exist yet."""
        top = next((inbox for inbox in self.inboxes if within(folder, inbox)), "")
        if (os.path.isabs(folder) and not top) or folder.count("/") >= MAX_DEPTH:
            return False
        return not any(
            self._passes_over(path, os.path.basename(path))
            or not self._enters(path, self._real(path))
            for path in ancestors(folder)
            if len(path) > len(top)
        )

    def _enters(self, path: str, real: str) -> bool:
        """Say whether `path` is the one way to a real folder, and make it so if there is none."""
        for above in reversed(ancestors(real)):
            entrance = self.entrances.get(above)
            if entrance is not None and self._real(entrance) == above:
                return path == (entrance + real[len(above) :]).removeprefix("" if entrance else "/")
        if any(within(top, real.rstrip("/")) for top in map(self._real, ("", *self.inboxes))):
            return False  # a link to a folder above the library would take in the whole disk
        self.entrances[real] = path
        return True

    def _descend(self, top: str, real: str, survey: WalkResult) -> None:
        stack = [(top, real, self._parent_device(top))]
        while stack:
            folder, real, parent_device = stack.pop()
            try:
                with os.scandir(real) as found:
                    entries = sorted(found, key=lambda entry: entry.name, reverse=True)
                status = os.stat(real)
            except FileNotFoundError:
                continue
            except OSError as error:
                survey.unreadable[folder] = error.strerror or str(error)
                continue
            mounted = status.st_dev != parent_device or real in self._mounts
            survey.add_folder(folder, status, is_mount_point=mounted)
            for entry in entries:
                path = f"{folder}/{entry.name}" if folder else entry.name
                if below := self._visit(path, entry.name, survey, entry):
                    stack.append((path, below, status.st_dev))

    def _visit(
        self, path: str, name: str, survey: WalkResult, entry: os.DirEntry[str] | None
    ) -> str | None:
        """Record an audio file, or return the real path of a folder to descend into."""
        self.steps += 1
        audio = may_be_audio(name)
        try:
            other_file = entry and not audio and not entry.is_dir() and not entry.is_symlink()
            if other_file or self._passes_over(path, name):
                return None
            if audio and self._is_exported_link(path, entry):
                return None
            status = os.stat(entry or os.path.join(self.root, path))
        except OSError as error:
            if error.errno not in _NOTHING_THERE:
                survey.unreadable[path] = error.strerror or str(error)
            elif not audio and os.path.islink(os.path.join(self.root, path)):
                self._enters(path, self._real(path))  # Its disk may be plugged in later.
            return None
        if audio and stat.S_ISREG(status.st_mode):
            survey.files[path] = Stat.of(status)
        if not stat.S_ISDIR(status.st_mode):
            return None
        if path.count("/") >= MAX_DEPTH:
            survey.unreadable[path] = f"more than {MAX_DEPTH} folders deep; move it higher up"
            return None
        if entry and not entry.is_symlink():
            return entry.path if self.entrances.get(entry.path, path) == path else None
        real = self._real(path)
        return real if self._enters(path, real) else None
