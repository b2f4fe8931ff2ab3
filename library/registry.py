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

from ..engine.filesystems import network_kind
from ..engine.home import Home, Lock
from ..storage import facts
from ..storage.database import Database, require_supported_sqlite
from ..storage.errors import TunetreeError, disk_full, is_damage, is_full
from . import relocation
from .handle import Library
from .paths import typed_path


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
    require_supported_sqlite()
    _data().mkdir(parents=True, exist_ok=True, mode=0o700)
    _require_local_disk(_data())
    with Lock(_data() / "registry.lock").attempt(patience=math.inf):
        try:
            home = _home_of(root)
        except sqlite3.Error as error:
            if is_full(error):
                raise TunetreeError(disk_full(_data())) from error
            raise
        if remember and remembered_folder() != root:
            _write_marker(_data() / "last-folder", root)
    return Library(home)


def _home_of(root: str) -> Home:
    if (known := _known(root)) is None:
        return _created(root)
    home, known_root = known
    try:
        _restart_if_empty(home, known_root)
        _settle_return(home, known_root)
    except sqlite3.Error as error:
        # Damage is left for the first use to report, so that `doctor` can open the library.
        if not is_damage(error):
            raise
    return home


def _write_marker(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.write_bytes(os.fsencode(text))
    draft.replace(path)


def _roots() -> dict[Home, str]:
    """Each library also names its root in a plain file, so a damaged one disturbs no other."""
    markers = sorted(_data().glob("libraries/*/root"))
    return {_home(marker.parent.name): os.fsdecode(marker.read_bytes()) for marker in markers}


def _known(root: str) -> tuple[Home, str] | None:
    """Return a folder's home, and its root as that was first given, perhaps through a link."""
    roots = _roots().items()
    exact = [(home, known) for home, known in roots if known == root]
    if exact:
        return exact[0]
    real = os.path.realpath(root)
    return next(((home, known) for home, known in roots if os.path.realpath(known) == real), None)


def _created(root: str) -> Home:
    """Make a folder's library, which starts as a copy if it holds a vanished root's tracks."""
    _require_folder(root)
    source = relocation.best_match(root, _roots())
    home = _home(secrets.token_hex(6))
    home.data.mkdir(parents=True)
    try:
        if source:
            _continue(source, home, root)
        else:
            _set_root(home, root)
    except BaseException:
        shutil.rmtree(home.data)
        raise
    return home


def _continue(source: Home, home: Home, root: str) -> None:
    """Let a home carry on with another's library."""
    relocation.copy_library(source, home)
    _set_root(home, root)
    home.successor.unlink(missing_ok=True)
    _write_marker(source.successor, home.data.name)


def _settle_return(home: Home, root: str) -> None:
    """Choose the library of a root that was copied while away, once its tracks are back.

    If the music has moved back from a later place, it brings along what was learned there.
    """
    if not (later := _successors(home)):
        return
    source = relocation.best_match(root, [home, *later])
    if source == home:
        relocation.reclaim_exports(home, later)
        home.successor.unlink()
    elif source:
        _continue(source, home, root)


def _successors(home: Home) -> list[Home]:
    """Return the copy that was made of a library, the copy of that, and so on."""
    chain = [home]
    while chain[-1].successor.exists():
        following = _home(os.fsdecode(chain[-1].successor.read_bytes()))
        if following in chain or not following.database.exists():
            break
        chain.append(following)
    return chain[1:]


def _restart_if_empty(home: Home, root: str) -> None:
    """Start a library again if its database was deleted or cut to nothing."""
    with closing(Database(home.database)) as db:
        if facts.root(db):
            return
        notice = f"the database was empty, so the library started again; {restore_advice(home)}"
        facts.set_notice(db, "restarted", notice)
        facts.set_count(db, "restarted_at", int(time.time()))
    _set_root(home, root)


def restore_advice(home: Home) -> str:
    """Say how to get lessons and plays back, naming the newest automatic backup."""
    if newest := home.newest_backup():
        return f"`tunetree restore {shlex.quote(str(newest))}` brings back the newest backup"
    return "`tunetree restore FILE` brings back a backup, if you have one"


def _set_root(home: Home, root: str) -> None:
    with closing(Database(home.database)) as db, db.writing():
        facts.set_root(db, root)
        facts.advance(db)  # every absolute path has changed
    _write_marker(home.data / "root", root)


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
