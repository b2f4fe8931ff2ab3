"""The checks that keep the last copy of a recording out of the trash."""

import os

from ...storage import facts
from ...storage.database import Database
from ...storage.queries import tracks
from ...storage.scanned import files
from ..unchanged_files import is_unchanged

_SCAN_AGAIN = "run `tunetree scan`, and look at the duplicates again"


def why_not_trash(db: Database, track: int, *, kept: int) -> str | None:
    """Return why a track's file must not go to the trash in favour of `kept`, or None if it may."""
    known = {file.track: file for file in files.by_ids(db, [track, kept])}
    root = facts.root(db)
    if kept not in known or not is_unchanged(root, known[kept]):
        return f"the copy to keep has changed or gone; {_SCAN_AGAIN}"
    if track not in known:
        return f"it has left the library; {_SCAN_AGAIN}"
    path = os.path.join(root, known[track].path)
    if tracks.paths(db, [track])[track] != path:
        return "it shares its file with the other songs of an album"
    if not is_unchanged(root, known[track]):
        return f"it has changed or gone; {_SCAN_AGAIN}"
    if _leads_through(os.path.join(root, known[kept].path), path):
        return "the copy to keep is a link to it; keep this one instead"
    return None


def _leads_through(start: str, path: str) -> bool:
    """Say whether `start` names the folder entry `path`, directly or by symbolic links."""
    folder, name = os.path.split(path)
    while True:
        here, entry = os.path.split(start)
        if entry == name and os.path.samefile(here, folder):
            return True
        if not os.path.islink(start):
            return False
        start = os.path.join(here, os.readlink(start))
