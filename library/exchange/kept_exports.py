"""The exports that the daemon keeps current: listing them, and writing them again."""

import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ...engine.state_dirs import StateDirs
from ...storage.derived import views
from ...storage.errors import TunetreeError
from ...storage.user_data import exports as stored_exports
from ...storage.user_data.exports import Export, ExportOptions
from ..errors import EXPECTED, explain
from ..library import Library
from . import export_contents, exports, saved_playlists
from .export_lock import sole_exporter


@dataclass(frozen=True)
class KeptExport:
    """An export that the daemon keeps current. The fields are the JSON keys of `export list`."""

    target: str
    format: str
    view: str
    options: ExportOptions
    failing: bool  # its last attempt failed or was incomplete
    group: str | None  # the present name of its one group or search, unless that is gone


def every(library: Library) -> list[KeptExport]:
    with library.db.reading():
        names = {view.id: view.name for view in views.every(library.db)}
        return [_described(library, e, names[e.view]) for e in stored_exports.every(library.db)]


def _described(library: Library, export: Export, view: str) -> KeptExport:
    options, failing = export.options, export.retry_at is not None
    group = options.group and export_contents.present_name(
        library, view, options.group, options.group_key
    )
    return KeptExport(export.target, export.format, view, options, failing, group)


def stop(library: Library, target: Path) -> None:
    """Stop keeping an export or a saved playlist current. `mpd` stands for all exports to MPD."""
    stopped = exports.kept_at(library, target) + [
        export
        for export in stored_exports.every(library.db)
        if export.format == "mpd" and str(target) in ("mpd", export.target)
    ]
    for export in stopped:
        stored_exports.delete(library.db, export.target)
    if not (stopped or saved_playlists.stop_following(library, target)):
        raise TunetreeError(f"{target} is not kept current; see `tunetree export list`")


def any_outdated(library: Library) -> bool:
    """Say whether `refresh` has anything to do."""
    return bool(_outdated(library)) or saved_playlists.any_outdated(library)


def refresh(state_dirs: StateDirs) -> None:
    """Write the outdated saved playlists and exports again.

    One that fails does not stop the others. Its error is raised at the end.
    """
    errors = []
    with closing(Library(state_dirs)) as library:
        saved_playlists.refresh(library)
        with sole_exporter(library):
            for export in _outdated(library):
                try:
                    _refresh(library, export)
                except EXPECTED as error:
                    errors.append(explain(error))
    if errors:
        raise TunetreeError("; ".join(errors))


def _outdated(library: Library) -> list[Export]:
    """Return the kept exports that may have changed, or that are due to be tried again."""
    return [
        export
        for export in stored_exports.every(library.db)
        if export.revision != exports.current_revision(library, export)
        or (export.retry_at is not None and export.retry_at <= time.time())
    ]


def _refresh(library: Library, export: Export) -> None:
    """Write one export. If that fails or is incomplete, it is tried again after a pause."""
    revision = exports.current_revision(library, export)
    retries = export.retries + 1 if revision == export.revision else 0
    complete = False
    try:
        complete = not exports.write(library, export, exports.read(library, export)).unknown
    finally:
        pause = exports.RETRY_PAUSES_S[min(retries, len(exports.RETRY_PAUSES_S) - 1)]
        retry_at = None if complete else time.time() + pause
        stored_exports.save_progress(
            library.db, replace(export, revision=revision, retries=retries, retry_at=retry_at)
        )
