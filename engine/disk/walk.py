"""Walking a library's folders to list the audio files in them."""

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

from ...conventions.cue_paths import is_cue_sheet
from ...conventions.file_names import EXPORT_MARKER, is_companion, may_be_audio
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import folders
from ...storage.scanned.files import Stat
from ..paths import ancestors, within
from .filesystems import mount_table

# Folders nested more levels deep than this are reported and not read. No real library is that deep.
MAX_DEPTH = 64
# Glob patterns for hidden names, trash, and the temporary files of file servers and downloaders.
SKIPPED_NAMES = (
    ".*", "@eaDir", "@__thumb", "@Recycle", "@Recently-Snapshot", "#recycle", "#snapshot",
    "$RECYCLE.BIN", "RECYCLER", "Trash", "Network Trash Folder", "System Volume Information",
    "lost+found", "__MACOSX", "*.download", "*.part.*", "*.tmp.*", "*.temp.*",
)  # fmt: skip
# A name that starts with an ellipsis is not hidden but a title, such as "...And Justice for All".
_ELLIPSIS = "..."
# These errors mean that a path leads to no file, as opposed to a file that cannot be read.
_NOTHING_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


@dataclass
class WalkResult:
    """The audio files, cue sheets and folders that a walk found, by their paths in the library."""

    files: dict[str, Stat] = field(default_factory=dict)
    other_files: set[str] = field(default_factory=set)  # files without an audio suffix
    sheets: dict[str, Stat] = field(default_factory=dict)
    sheet_contents: dict[str, bytes] = field(default_factory=dict)  # of those that had to be read
    folders: dict[str, int] = field(default_factory=dict)  # the inode of each folder
    mount_points: set[str] = field(default_factory=set)  # folders where a disk is mounted
    unreadable: dict[str, str] = field(default_factory=dict)  # the error for each path

    def add_file(self, path: str, status: os.stat_result, *, audio: bool) -> None:
        if audio:
            self.files[path] = Stat.of(status)
        elif is_cue_sheet(path):
            self.sheets[path] = Stat.of(status)
        else:
            self.other_files.add(path)

    def add_folder(self, path: str, status: os.stat_result, *, is_mount_point: bool) -> None:
        self.folders[path] = Stat.of(status).inode
        if path and is_mount_point:
            self.mount_points.add(path)

    def folders_with_music(self) -> set[str]:
        """Return the folders that have one of the files anywhere below them."""
        parents = {path.rpartition("/")[0] for path in self.files}
        return {above for folder in parents for above in ancestors(folder)}


def _compile_globs(patterns: Iterable[str]) -> re.Pattern[str]:
    """Return a regular expression that matches any of some glob patterns.

    It ignores letter case, and matches accents in both their composed and decomposed forms.
    """
    spellings = {unicodedata.normalize(form, p) for p in patterns for form in ("NFC", "NFD")}
    return re.compile("|".join(map(fnmatch.translate, spellings)) or "(?!)", re.IGNORECASE)


class Walker:
    """Lists the audio files below a library's root and in its inboxes outside the root.

    Symbolic links to folders are followed, but each real folder is listed under only one path.
    `ignored` are the paths of folders to skip, and `patterns` are the globs of the `ignore`
    setting, which are matched against both names and paths.
    """

    def __init__(
        self, root: str, inboxes: Iterable[str], ignored: Iterable[str], patterns: Iterable[str]
    ) -> None:
        self.root = root
        self.inboxes = tuple(inboxes)
        self.entries_visited = 0  # shows another thread that the disk still responds
        self.ignored = frozenset(ignored)
        self._skipped_names = _compile_globs(SKIPPED_NAMES)
        self._ignore_patterns = _compile_globs(pattern.strip("/") for pattern in patterns)
        self._in_export = functools.cache(self._lies_in_export)  # cleared before each walk

    @classmethod
    def of(cls, db: Database, patterns: Iterable[str]) -> "Walker":
        """Return a walker for the library in a database, which skips the globs in `patterns`."""
        return cls(facts.root(db), folders.outside_inboxes(db), folders.ignored(db), patterns)

    @functools.cached_property
    def paths_by_real_folder(self) -> dict[str, str]:
        """The library's path for the root, each outside inbox and each linked folder seen so far.

        The keys are the real paths of those folders, with symbolic links resolved. A walk adds to
        this as it meets links.
        """
        return {self._real_path(top): top for top in (*self.inboxes, "")}

    @functools.cached_property
    def _mounts(self) -> set[str]:
        """The system's mount points. A bind mount cannot be detected from its device number."""
        return set(mount_table())

    def walk_everything(self) -> WalkResult:
        """List the whole root and all inboxes outside it."""
        result = WalkResult()
        self._in_export.cache_clear()
        for real_path, top in list(self.paths_by_real_folder.items()):
            self._descend(top, real_path, result)
        return result

    def walk_paths(self, paths: Iterable[str]) -> WalkResult:
        """List only these files and folders, with the same result as the last full walk would give.

        The folders above each file that is found are included too.
        """
        result = WalkResult()
        self._in_export.cache_clear()
        would_enter = functools.cache(self.would_enter)
        for path in paths:
            folder, name = os.path.split(path)
            if path in self.inboxes:
                self._descend(path, self._real_path(path), result)
            elif would_enter(folder) and (real_path := self._visit(path, name, result, None)):
                self._descend(path, real_path, result)
        for folder in result.folders_with_music() - result.folders.keys():
            with contextlib.suppress(OSError):
                status = os.stat(os.path.join(self.root, folder))
                crosses = status.st_dev != self._parent_device(folder)
                mounted = crosses or self._real_path(folder) in self._mounts
                result.add_folder(folder, status, is_mount_point=mounted)
        return result

    def _parent_device(self, path: str) -> int | None:
        try:
            return os.stat(os.path.dirname(os.path.join(self.root, path))).st_dev
        except OSError:
            return None

    def _is_skipped(self, path: str, name: str) -> bool:
        return bool(
            self._skipped_names.match(name.lstrip(".") if name.startswith(_ELLIPSIS) else name)
            or self._ignore_patterns.match(name)
            or self._ignore_patterns.match(path)
            or path in self.ignored
        )

    def _lies_in_export(self, folder: str) -> bool:
        markers = (os.path.join(self.root, above, EXPORT_MARKER) for above in ancestors(folder))
        return any(map(os.path.lexists, markers))

    def _is_exported_link(self, path: str, entry: os.DirEntry[str] | None) -> bool:
        """Say whether a file is a symbolic link in a folder that tunetree exported.

        Such links are skipped. Regular files in that folder still count as music.
        """
        linked = entry.is_symlink() if entry else os.path.islink(os.path.join(self.root, path))
        return linked and self._in_export(os.path.dirname(path))

    def _real_path(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.root, path))

    def would_enter(self, folder: str) -> bool:
        """Say whether a walk would enter a folder, which need not exist yet."""
        top = next((inbox for inbox in self.inboxes if within(folder, inbox)), "")
        if (os.path.isabs(folder) and not top) or folder.count("/") >= MAX_DEPTH:
            return False
        return not any(
            self._is_skipped(path, os.path.basename(path))
            or not self._claim_real_folder(path, self._real_path(path))
            for path in ancestors(folder)
            if len(path) > len(top)
        )

    def _claim_real_folder(self, path: str, real_path: str) -> bool:
        """Say whether `path` is the one path under which the folder at `real_path` is listed.

        If that folder has no such path yet, `path` becomes it.
        """
        for above in reversed(ancestors(real_path)):
            known_path = self.paths_by_real_folder.get(above)
            if known_path is not None and self._real_path(known_path) == above:
                expected = known_path + real_path[len(above) :]
                return path == (expected if known_path else expected.removeprefix("/"))
        real_tops = map(self._real_path, ("", *self.inboxes))
        if any(within(top, real_path.rstrip("/")) for top in real_tops):
            return False  # A link to a folder above the library could add the whole disk.
        self.paths_by_real_folder[real_path] = path
        return True

    def _descend(self, top: str, real_path: str, result: WalkResult) -> None:
        """Add a folder and everything below it to `result`."""
        stack = [(top, real_path, self._parent_device(top))]
        while stack:
            folder, real_path, parent_device = stack.pop()
            try:
                with os.scandir(real_path) as listing:
                    entries = sorted(listing, key=lambda entry: entry.name, reverse=True)
                status = os.stat(real_path)
            except FileNotFoundError:
                continue
            except OSError as error:
                result.unreadable[folder] = error.strerror or str(error)
                continue
            mounted = status.st_dev != parent_device or real_path in self._mounts
            result.add_folder(folder, status, is_mount_point=mounted)
            for entry in entries:
                path = f"{folder}/{entry.name}" if folder else entry.name
                if subfolder := self._visit(path, entry.name, result, entry):
                    stack.append((path, subfolder, status.st_dev))

    def _visit(
        self, path: str, name: str, result: WalkResult, entry: os.DirEntry[str] | None
    ) -> str | None:
        """Handle one entry of a folder. An audio file or an error is added to `result`.

        Return the real path if the entry is a folder that is to be walked, and otherwise None.
        """
        self.entries_visited += 1
        audio = may_be_audio(name)
        try:
            wanted = audio or is_cue_sheet(name)
            other_file = entry and not wanted and not entry.is_dir() and not entry.is_symlink()
            if (other_file and is_companion(name)) or self._is_skipped(path, name):
                return None
            if audio and self._is_exported_link(path, entry):
                return None
            status = os.stat(entry or os.path.join(self.root, path))
        except OSError as error:
            if error.errno not in _NOTHING_THERE:
                result.unreadable[path] = error.strerror or str(error)
            elif not audio and os.path.islink(os.path.join(self.root, path)):
                # The link is broken, but is remembered since its disk may be plugged in later.
                self._claim_real_folder(path, self._real_path(path))
            return None
        if stat.S_ISREG(status.st_mode):
            result.add_file(path, status, audio=audio)
        if not stat.S_ISDIR(status.st_mode):
            return None
        if path.count("/") >= MAX_DEPTH:
            result.unreadable[path] = f"more than {MAX_DEPTH} folders deep; move it higher up"
            return None
        if entry and not entry.is_symlink():
            return entry.path if self.paths_by_real_folder.get(entry.path, path) == path else None
        real_path = self._real_path(path)
        return real_path if self._claim_real_folder(path, real_path) else None
