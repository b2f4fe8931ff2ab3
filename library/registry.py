"""Finding the library of a music folder. Each root has its own."""

import math
import os
import secrets
import shlex
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path, user_data_path, user_music_dir

from ..engine.disk import network_kind
from ..engine.state_dirs import Lock, StateDirs
from ..storage import facts
from ..storage.database import Database, require_supported_sqlite
from ..storage.errors import TunetreeError, disk_full, is_damage, is_full
from . import moved_roots
from .library import Library
from .typed_paths import typed_path


def _data() -> Path:
    return user_data_path("tunetree")


def _state_dirs(name: str) -> StateDirs:
    return StateDirs(_data() / "libraries" / name, user_cache_path("tunetree") / name)


def remembered_folder() -> str | None:
    marker = _data() / "last-folder"
    return os.fsdecode(marker.read_bytes()) or None if marker.exists() else None


def default_folder() -> str:
    return remembered_folder() or user_music_dir()


def open_library(folder: str | None = None, *, remember: bool = False) -> Library:
    """Open a folder's library, which is made if it is new. The default is the last one given."""
    root = os.path.abspath(typed_path(default_folder() if folder is None else folder))
    require_supported_sqlite()
    _data().mkdir(parents=True, exist_ok=True, mode=0o700)
    _require_local_disk(_data())
    with Lock(_data() / "registry.lock").attempt(patience=math.inf):
        try:
            state_dirs = _home_of(root)
        except sqlite3.Error as error:
            if is_full(error):
                raise TunetreeError(disk_full(_data())) from error
            raise
        if remember and remembered_folder() != root:
            _write_marker(_data() / "last-folder", root)
    return Library(state_dirs)


def _home_of(root: str) -> StateDirs:
    if (known := _known(root)) is None:
        return _created(root)
    state_dirs, known_root = known
    try:
        _restart_if_empty(state_dirs, known_root)
        _settle_return(state_dirs, known_root)
    except sqlite3.Error as error:
        # Damage is left for the first use to report, so that `doctor` can open the library.
        if not is_damage(error):
            raise
    return state_dirs


def _write_marker(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.write_bytes(os.fsencode(text))
    draft.replace(path)


def _roots() -> dict[StateDirs, str]:
    """Each library also names its root in a plain file, so a damaged one disturbs no other."""
    markers = sorted(_data().glob("libraries/*/root"))
    return {_state_dirs(marker.parent.name): os.fsdecode(marker.read_bytes()) for marker in markers}


def _known(root: str) -> tuple[StateDirs, str] | None:
    """Return a folder's home, and its root as that was first given, perhaps through a link."""
    roots = _roots().items()
    exact = [(state_dirs, known) for state_dirs, known in roots if known == root]
    if exact:
        return exact[0]
    real = os.path.realpath(root)
    return next(
        ((state_dirs, known) for state_dirs, known in roots if os.path.realpath(known) == real),
        None,
    )


def _created(root: str) -> StateDirs:
    """Make a folder's library, which starts as a copy if it holds a vanished root's tracks."""
    _require_folder(root)
    source = moved_roots.best_match(root, _roots())
    state_dirs = _state_dirs(secrets.token_hex(6))
    state_dirs.data.mkdir(parents=True)
    try:
        if source:
            _continue(source, state_dirs, root)
        else:
            _set_root(state_dirs, root)
    except BaseException:
        shutil.rmtree(state_dirs.data)
        raise
    return state_dirs


def _continue(source: StateDirs, state_dirs: StateDirs, root: str) -> None:
    """Let a home carry on with another's library."""
    moved_roots.copy_library(source, state_dirs)
    _set_root(state_dirs, root)
    state_dirs.successor.unlink(missing_ok=True)
    _write_marker(source.successor, state_dirs.data.name)


def _settle_return(state_dirs: StateDirs, root: str) -> None:
    """Choose the library of a root that was copied while away, once its tracks are back.

    If the music has moved back from a later place, it brings along what was learned there.
    """
    if not (later := _successors(state_dirs)):
        return
    source = moved_roots.best_match(root, [state_dirs, *later])
    if source == state_dirs:
        moved_roots.reclaim_exports(state_dirs, later)
        state_dirs.successor.unlink()
    elif source:
        _continue(source, state_dirs, root)


def _successors(state_dirs: StateDirs) -> list[StateDirs]:
    """Return the copy that was made of a library, the copy of that, and so on."""
    chain = [state_dirs]
    while chain[-1].successor.exists():
        following = _state_dirs(os.fsdecode(chain[-1].successor.read_bytes()))
        if following in chain or not following.database.exists():
            break
        chain.append(following)
    return chain[1:]


def _restart_if_empty(state_dirs: StateDirs, root: str) -> None:
    """Start a library again if its database was deleted or cut to nothing."""
    with closing(Database(state_dirs.database)) as db:
        if facts.root(db):
            return
        notice = (
            f"the database was empty, so the library started again; {restore_advice(state_dirs)}"
        )
        facts.set_notice(db, "restarted", notice)
        facts.set_count(db, "restarted_at", int(time.time()))
    _set_root(state_dirs, root)


def restore_advice(state_dirs: StateDirs) -> str:
    """Say how to get lessons and plays back, naming the newest automatic backup."""
    if newest := state_dirs.newest_backup():
        return f"`tunetree restore {shlex.quote(str(newest))}` brings back the newest backup"
    return "`tunetree restore FILE` brings back a backup, if you have one"


def _set_root(state_dirs: StateDirs, root: str) -> None:
    with closing(Database(state_dirs.database)) as db, db.writing():
        facts.set_root(db, root)
        facts.advance(db)  # every absolute path has changed
    _write_marker(state_dirs.data / "root", root)


def _require_local_disk(folder: Path) -> None:
    if kind := network_kind(folder):
        raise TunetreeError(
            f"{folder} is on a network file system ({kind}), where SQLite could corrupt the"
            " database; move that folder to a local disk and leave a symbolic link in its place,"
            " or set XDG_DATA_HOME to a local folder"
        )


def _require_folder(root: str) -> None:
    try:
        os.scandir(root).close()
    except OSError as error:
        raise TunetreeError(
            f"cannot read the folder {root} ({error.strerror}); name your music folder,"
            " as in `tunetree scan ~/Music`"
        ) from error
