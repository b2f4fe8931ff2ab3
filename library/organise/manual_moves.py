"""Noticing what the user has moved or renamed by hand, before a filing or a purge is planned."""

import os
from collections.abc import Iterable
from contextlib import closing

from ...engine.paths import ancestors
from ...storage import requests
from ...storage.derived import groups, views
from ...storage.scanned import folders
from .. import engine_requests, settings
from ..library import Library
from ..suggest.suggesting import Suggestion


def scan_unless_watched(library: Library) -> bool:
    """Scan for moves, unless a running engine does that already. Return whether this scanned.

    A filing or a purge must be planned from the files' current paths, and a filing's lesson must
    come after the lessons of those moves.
    """
    from ...engine.loop import Engine

    with library.state_dirs.engine_lock.attempt() as acquired:
        if acquired:
            options = settings.load().options()
            with closing(
                Engine(library.db, library.state_dirs, options, serves_up_to="update")
            ) as engine:
                engine.look_at_everything()
                engine.step()
        return acquired


def scan_if_gone(library: Library, destinations: Iterable[str]) -> bool:
    """Scan for moves if a folder with tracks, at or above a destination, has gone from the disk.

    Filing would otherwise make that folder again, and its renaming would be taken for a move. A
    daemon may be a moment from noticing, or on a network share many minutes. Return whether any
    such folder had gone.
    """
    db = library.db
    on_the_way = {path for destination in destinations for path in ancestors(destination)}
    absent = (path for path in on_the_way if not os.path.isdir(library.absolute(path)))
    if not any(folders.track_counts_by_path(db, path) for path in absent):
        return False
    if not scan_unless_watched(library):
        # The engine answers the update once it has read the disk, and the scan only after analysing
        # and relearning, which the filing does not need.
        scan = requests.add(db, "scan")
        try:
            engine_requests.wait_for(library, "update")
        finally:
            requests.withdraw(db, scan)
    return True


def current_folder(library: Library, suggestion: Suggestion) -> str:
    """Return the absolute path of a suggested folder, which may have been renamed since."""
    scan_if_gone(library, [suggestion.name])
    paths = {group.id: group.path for group in groups.of_view(library.db, views.LEARNED)}
    return library.absolute(paths.get(suggestion.candidate.group) or suggestion.name)
