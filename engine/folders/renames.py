"""Keeping the paths in lessons and in the journal true when folders are renamed or moved."""

import os
from collections.abc import Mapping

from ...storage.database import Database
from ...storage.scanned import folders
from ...storage.user_data import journal, move_lessons
from ..paths import path_after_renames


def follow_renames(db: Database, relocated: Mapping[str, str]) -> None:
    """Rewrite the paths of earlier moves and filings, before the folders get their new paths.

    `relocated` maps old paths to new ones. A taste folder is the same place wherever it lies. An
    artist or an album that goes to another parent has left its place, so earlier moves keep its
    old path. Filings follow only taste folders, since the names in an inbox are used again.
    """
    stored = folders.by_paths(db, relocated).values()
    tastes = {folder.path: relocated[folder.path] for folder in stored if folder.role == "taste"}
    renamed = tastes | {
        old: new for old, new in relocated.items() if os.path.dirname(old) == os.path.dirname(new)
    }
    if renamed:
        move_lessons.follow_renames(db, lambda path: path_after_renames(path, renamed))
    if tastes:
        journal.follow_renames(db, lambda path: path_after_renames(path, tastes))
