"""An open library."""

import os
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager

from ..engine.state_dirs import StateDirs
from ..integrations.accents import as_on_disk
from ..storage import facts
from ..storage.database import Database
from ..storage.derived import views
from ..storage.derived.views import View
from ..storage.errors import TunetreeError
from ..storage.queries import tracks
from ..storage.queries.tracks import Track
from ..storage.scanned import files
from .typed_paths import expand_home

_MAX_ID_DIGITS = 18


class Library:
    """Any thread may use it: each has a connection of its own."""

    def __init__(self, state_dirs: StateDirs) -> None:
        self.state_dirs = state_dirs
        self._local = threading.local()
        self._connections: list[Database] = []

    @property
    def db(self) -> Database:
        if not hasattr(self._local, "db"):
            self._local.db = Database(self.state_dirs.database)
            self._connections.append(self._local.db)
        db: Database = self._local.db
        return db

    @property
    def root(self) -> str:
        return facts.root(self.db)

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    def snapshot(self) -> AbstractContextManager[None]:
        """Let all calls within the block see the library as it is at one moment."""
        return self.db.reading()

    def version(self) -> int:
        """Return a number that changes whenever anyone else writes. Asking is cheap."""
        return self.db.data_version()

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path) if path else self.root

    def spellings(self, path: str) -> list[str]:
        """Return what a typed path may mean, as the library stores paths, likeliest first.

        `~` is expanded, and accents are composed or not as they are on disk.
        """
        root = as_on_disk(self.root)
        path = expand_home(path, os.curdir, root)
        from_here, from_root = os.path.abspath(path), os.path.normpath(os.path.join(root, path))
        whole = [as_on_disk(from_here), as_on_disk(from_root)]
        linked = os.path.join(
            os.path.realpath(os.path.dirname(whole[0])), os.path.basename(whole[0])
        )
        inside = [
            "" if own == top else own.removeprefix(top.rstrip("/") + "/")
            for own, top in ((whole[0], root), (linked, os.path.realpath(root)), (whole[1], root))
        ]
        return list(dict.fromkeys(sorted(inside, key=os.path.isabs)))

    def find(self, reference: str, *, typed: bool = True) -> int | None:
        """Return the id of the track that a path or an id names.

        A relative path starts at the root, or if it was `typed`, first at the current folder.
        """
        start = reference if typed else self.absolute(expand_home(reference, self.root))
        for path in self.spellings(start):
            if found := files.at(self.db, path):
                return found.track
        if reference.isascii() and reference.isdigit() and len(reference) <= _MAX_ID_DIGITS:
            return next((file.track for file in files.by_ids(self.db, [int(reference)])), None)
        return None

    def track(self, reference: str, *, typed: bool = True) -> Track:
        if (found := self.find(reference, typed=typed)) is None:
            raise TunetreeError(
                f"{reference} is no track of {self.root}; give a path or an id from"
                " `tunetree tracks`, or run `tunetree scan` if the file is new"
            )
        return self.tracks([found])[0]

    def tracks(self, ids: Iterable[int]) -> list[Track]:
        return tracks.by_ids(self.db, list(ids))

    def paths(self, ids: Iterable[int]) -> dict[int, str]:
        return tracks.paths(self.db, ids)

    def view(self, name: str) -> View:
        known = views.every(self.db)
        for view in known:
            if view.name.casefold() == name.casefold():
                return view
        raise TunetreeError(f"there is no view `{name}`; use {', '.join(v.name for v in known)}")

    def learned_view(self, name: str) -> View:
        view = self.view(name)
        if view.method is None:
            raise TunetreeError(f"the {name} view does not learn; use `learned` or an added view")
        return view
