"""Taking the films out of a walk's files, and recording which files a scan passes over."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from ...audio.container import is_music
from ...conventions.file_names import is_companion, may_be_film
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import file_kinds
from ...storage.scanned.file_kinds import FileKind
from ...storage.scanned.files import Stat
from ..disk import DiskReader, WalkResult
from ..paths import ancestors


def without_films(
    db: Database, disk: DiskReader, walked: WalkResult, scopes: Collection[str] | None
) -> WalkResult:
    """Return a walk of `scopes` without its films, and store the files that are passed over.

    Only the headers of new and changed files are read. Raises OfflineError if the disk hangs.
    """
    stored = file_kinds.within(db, scopes)
    ambiguous = {path: stat for path, stat in walked.files.items() if may_be_film(path)}
    kinds = {path: FileKind(False) for path in walked.other_files if not is_companion(path)}
    unread: dict[str, Stat] = {}
    for path, stat in ambiguous.items():
        if (kind := stored.get(path)) and (kind.size, kind.mtime) == (stat.size, stat.mtime):
            kinds[path] = kind
        else:
            unread[path] = stat
    read, errors = _read_kinds(facts.root(db), disk, unread) if unread else ({}, {})
    kinds |= read
    unreadable = walked.unreadable | errors
    changed = {path: kind for path, kind in kinds.items() if stored.get(path) != kind}
    gone = [path for path in stored.keys() - kinds if unreadable.keys().isdisjoint(ancestors(path))]
    if changed or gone:
        with db.writing():
            file_kinds.update(db, save=changed, remove=gone)
    files = dict(walked.files)
    for path in ambiguous:
        if path not in kinds or not kinds[path].is_music:
            del files[path]
    return replace(walked, files=files, unreadable=unreadable)


def _read_kinds(
    root: str, disk: DiskReader, files: Mapping[str, Stat]
) -> tuple[dict[str, FileKind], dict[str, str]]:
    """Read the headers of files. Return the kinds, and the errors of unreadable files, by path."""
    kinds: dict[str, FileKind] = {}
    errors: dict[str, str] = {}

    def read() -> None:
        for path, stat in files.items():
            try:
                kinds[path] = FileKind(is_music(Path(root, path)), stat.size, stat.mtime)
            except FileNotFoundError:
                continue
            except OSError as error:
                errors[path] = error.strerror or str(error)

    disk.read(read, lambda: len(kinds) + len(errors))
    disk.check()
    return kinds, errors
