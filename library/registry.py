"""Finding the library of a music folder. Each root has its own."""

import math
import os
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path, user_data_path, user_music_dir

from ..engine.home import Home, Lock
from ..storage import facts, files
from ..storage.database import Database
from ..storage.errors import TunetreeError
from .handle import Library
from .paths import typed_path

# Tracks that are looked for in a new folder, of which most must be there if it is an old root.
MOVED_SAMPLE = 30


def _data() -> Path:
    return user_data_path("tunetree")


def _home(name: str) -> Home:
    return Home(_data() / "libraries" / name, user_cache_path("tunetree") / name)


def remembered_folder() -> str | None:
    marker = _data() / "last-folder"
    return os.fsdecode(marker.read_bytes()) or None if marker.exists() else None


def default_folder() -> str:
    return remembered_folder() or user_music_dir()


def open_library(folder: str | None = None, *, remember: bool = False) -> Library:
    """Open a folder's library, which is made if it is new. The default is the last one given."""
    root = os.path.abspath(typed_path(default_folder() if folder is None else folder))
    _data().mkdir(parents=True, exist_ok=True, mode=0o700)
    with Lock(_data() / "registry.lock").attempt(patience=math.inf):
        home = _known(root) or _adopted(root) or _created(root)
        if not home.database.exists():
            _rooted(home, root)
        if remember and remembered_folder() != root:
            draft = _data() / "last-folder.new"
            draft.write_bytes(os.fsencode(root))
            draft.replace(_data() / "last-folder")
    return Library(home)


def _roots() -> dict[Home, str]:
    """Each library also names its root in a plain file, so a damaged one disturbs no other."""
    markers = sorted(_data().glob("libraries/*/root"))
    return {_home(marker.parent.name): os.fsdecode(marker.read_bytes()) for marker in markers}


def _known(root: str) -> Home | None:
    roots = _roots()
    exact = [home for home, own in roots.items() if own == root]
    if exact:
        return exact[0]
    real = os.path.realpath(root)
    return next((home for home, own in roots.items() if os.path.realpath(own) == real), None)


def _adopted(root: str) -> Home | None:
    """Return the library whose root has vanished, if this folder is where it went."""
    _require_folder(root)
    for home, old in _roots().items():
        try:
            with closing(Database(home.database)) as db:
                sample = [f for f in files.sample(db, MOVED_SAMPLE) if not os.path.isabs(f.path)]
        except (sqlite3.Error, TunetreeError):
            continue
        left = not any(os.path.exists(os.path.join(old, file.path)) for file in sample)
        arrived = sum(_size(os.path.join(root, file.path)) == file.stat.size for file in sample)
        if left and 2 * arrived > len(sample):
            return _rooted(home, root)
    return None


def _created(root: str) -> Home:
    home = _home(secrets.token_hex(6))
    home.data.mkdir(parents=True)
    return _rooted(home, root)


def _rooted(home: Home, root: str) -> Home:
    with closing(Database(home.database)) as db, db.writing():
        facts.set_root(db, root)
        facts.advance(db)  # every absolute path has changed
    (home.data / "root.new").write_bytes(os.fsencode(root))
    (home.data / "root.new").replace(home.data / "root")
    return home


def _size(path: str) -> int | None:
    return os.path.getsize(path) if os.path.isfile(path) else None


def _require_folder(root: str) -> None:
    try:
        os.scandir(root).close()
    except OSError as error:
        raise TunetreeError(
            f"cannot read the folder {root} ({error.strerror}); name your music folder,"
            " as in `tunetree scan ~/Music`"
        ) from error
