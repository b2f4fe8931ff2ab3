"""Planning a filing: which files go where. Nothing is changed."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile

from ...storage.database import Database
from ...storage.errors import TunetreeError
from ...storage.queries import album_tracks
from ...storage.scanned import files, folders
from ...storage.user_data.journal import Transfer
from ..catalog import FilingUnit, filing_units, is_fixed, loose_units
from ..disk import DiskReader, Reachability, Walker
from ..paths import ancestors, within
from .album_destinations import AlbumTargets
from .companion_files import Companions
from .file_identity import identity_of

_GONE = "the file is not there; run `tunetree scan`"
_TAKEN = "that name is taken; rename one of the two"


@dataclass(frozen=True)
class FilingRequest:
    tracks: Mapping[str, Collection[int]]  # by destination
    copies: bool
    named_folders: Collection[str] = ()  # those through which the user named some of the tracks
    pattern: str | None = None
    ignore: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    transfers: list[Transfer] = field(default_factory=list)  # with an error if it cannot be made
    in_place: list[int] = field(default_factory=list)  # tracks that are already at the destination


def plan_filing(db: Database, request: FilingRequest) -> Plan:
    DiskReader(db).check()
    walker, reach = Walker.of(db, request.ignore), Reachability(db)
    for destination in request.tracks:
        above = (os.path.join(walker.root, path) for path in ancestors(destination))
        if not walker.reaches(destination) or any(map(os.path.isfile, above)):
            raise TunetreeError(
                f"{destination} is not a folder that tunetree reads; choose another"
            )
        for folder in ancestors(destination):
            path = os.path.join(walker.root, folder)
            if os.path.lexists(path) and reach.is_away(folder):
                raise TunetreeError(f"{path} is out of reach; bring its disk back, and file again")
    with db.reading():
        return _Planner(db, walker, request).plan()


class _Planner:
    def __init__(self, db: Database, walker: Walker, request: FilingRequest) -> None:
        self._db, self._root, self._request = db, walker.root, request
        self._destination_of = {t: to for to, tracks in request.tracks.items() for t in tracks}
        self._named = album_tracks.by_ids(db, self._destination_of)
        above = {path for track in self._named for path in ancestors(track.folder)}
        self._folders = folders.by_paths(db, above)
        self._targets = AlbumTargets(db, walker, request.pattern)
        self._companions = Companions(walker.root, copies=request.copies)
        self._exists = cache(lambda folder: os.path.isdir(os.path.join(walker.root, folder)))
        self._batches: list[list[Transfer]] = []
        self._in_place: list[int] = []
        self._sources: set[str] = set()  # the paths that go
        self._claimed: set[str] = set()  # the casefolded paths that they get
        self._new_artist_folder: dict[tuple[str, str], str] = {}  # by the old one and destination

    def plan(self) -> Plan:
        for file in files.by_ids(self._db, self._destination_of):
            if file.missing_at:
                self._add([Transfer(file.track, file.path, file.path, False, error=_GONE)])
        whole, loose = self._units()
        for unit, destination in whole:
            self._add_album(unit, destination)
        for unit, destination in loose:
            self._add_loose(unit, destination)
        for (old, _), new in self._new_artist_folder.items():
            self._add_artists_files(old, new)
        steps = [(batch, step) for batch, steps in enumerate(self._batches) for step in steps]
        transfers = [
            replace(step, batch=batch, position=i) for i, (batch, step) in enumerate(steps)
        ]
        return Plan(transfers, self._in_place)

    def _units(self) -> tuple[list[tuple[FilingUnit, str]], list[tuple[FilingUnit, str]]]:
        """Return the albums that go whole, and the other named tracks, each with a destination."""
        near = {path for track in self._named for path in ancestors(track.folder)[-2:]}
        scopes = {path for path in near & self._folders.keys() if self._is_movable(path)}
        tops = (path for path in scopes if scopes.isdisjoint(ancestors(path)[:-1]))
        tracks = [track for top in sorted(tops) for track in album_tracks.below(self._db, top)]
        self._folders |= folders.by_paths(self._db, {t.folder for t in tracks} - {*self._folders})
        found = filing_units(tracks, self._folders, scopes.__contains__, self._is_release)
        whole = [
            (unit, to)
            for unit in found
            if unit.album_folder and (to := self._common_destination(unit)) is not None
        ]
        taken = {track for unit, _ in whole for track in unit.tracks}
        loose = defaultdict(list)
        for track in sorted(set(self._named) - taken, key=lambda track: track.path):
            loose[self._destination_of[track.id]].append(track)
        return whole, [(unit, to) for to in loose for unit in loose_units(loose[to])]

    def _is_movable(self, folder: str) -> bool:
        return not is_fixed(self._folders[folder], self._folders)

    def _is_release(self, folder: str) -> bool:
        """Say whether a folder that may be an album, or else a taste or odds and ends, is one."""
        if len(album_tracks.below(self._db, folder)) == 1:
            is_taste = self._folders[folder].role == "taste"
            return not is_taste and self._companions.holds_release_files(folder)
        return folder in self._request.named_folders or self._companions.holds_release_files(folder)

    def _common_destination(self, album: FilingUnit) -> str | None:
        """Return where an album goes, if all its tracks are named that a view can place."""
        named = {self._destination_of.get(track.id) for track in album.tracks} - {None}
        whole = all(
            track.id in self._destination_of for track in album.tracks if track.has_features
        )
        for folder in self._request.named_folders:
            if named and not whole and within(folder, str(album.album_folder)):
                raise TunetreeError(
                    f"{folder} is part of the album {album.album_folder}; file that, or name tracks"
                )
        return named.pop() if whole and len(named) == 1 else None

    def _add_album(self, unit: FilingUnit, destination: str) -> None:
        source, album = str(unit.album_folder), self._targets.describe(unit, self._folders)
        target = self._targets.for_album(album, source, destination)
        if target.folder == source:
            self._in_place += [track.id for track in unit.tracks]
            return
        steps, error = [], target.error
        try:
            steps = [] if error else self._companions.whole_folder(source, target.folder)
        except OSError as fault:
            error = f"{source} cannot be read ({fault.strerror})"
        track_at = {track.path: track.id for track in unit.tracks}
        steps = [replace(step, track=track_at.get(step.source)) for step in steps]
        if not any(step.track for step in steps):
            stay = [Transfer(t.id, t.path, t.path, False) for t in unit.tracks]
            self._add([replace(step, error=error or _GONE) for step in stay])
            return
        tidied = self._tidied_above(source, album.artist_folder)
        steps[0] = replace(steps[0], kind="album", old_folders=tidied)
        if self._add(steps) and album.artist_folder and target.artist_folder:
            self._new_artist_folder[album.artist_folder, destination] = target.artist_folder

    def _add_loose(self, unit: FilingUnit, destination: str) -> None:
        source = unit.tracks[0].folder
        target = self._targets.for_loose_tracks(unit, destination)
        if target == destination:
            target = self._new_artist_folder.get((source, destination), destination)
        if target == source:
            self._in_place += [track.id for track in unit.tracks]
            return
        copies, tidied = self._request.copies, self._tidied_above(unit.tracks[0].path)
        steps = [
            Transfer(t.id, t.path, os.path.join(target, t.name), copies, old_folders=tidied)
            for t in unit.tracks
        ]
        companions = self._companions.of_tracks(steps, self._sources)
        self._add(steps + [step for step in companions if self._is_free(step)])

    def _add_artists_files(self, old: str, new: str) -> None:
        """Send an artist's own files, such as a portrait, along with the last of their music."""
        if all(track.path in self._sources for track in album_tracks.below(self._db, old)):
            last = next(b for b in reversed(self._batches) if within(b[0].source, old))
            extras = filter(self._is_free, self._companions.leftovers(old, new, self._sources))
            last += [step for step in map(self._completed, extras) if not step.error]
            self._claim(last)

    def _add(self, steps: list[Transfer]) -> bool:
        """Add a batch, and say whether it can be made. If not, its tracks are given the reason."""
        steps = list(map(self._completed, steps))
        if culprit := next((step for step in steps if step.error), None):
            shared = f"{os.path.basename(culprit.source)} of its album: {culprit.error}"
            self._batches.append([replace(s, error=s.error or shared) for s in steps if s.track])
            return False
        self._batches.append(steps)
        self._claim(steps)
        return True

    def _claim(self, steps: list[Transfer]) -> None:
        self._sources.update(step.source for step in steps)
        self._claimed.update(step.target.casefold() for step in steps)

    def _is_free(self, step: Transfer) -> bool:
        there = os.path.lexists(os.path.join(self._root, step.target))
        return step.is_folder or not (there or step.target.casefold() in self._claimed)

    def _completed(self, step: Transfer) -> Transfer:
        """Return a transfer with its file's identity and the folders it makes, or with an error."""
        if step.error:
            return step
        new = sum(not self._exists(path) for path in ancestors(os.path.dirname(step.target)))
        if step.is_folder:
            return replace(step, new_folders=new)
        try:
            identity = identity_of(os.path.join(self._root, step.source), step.kind)
        except FileNotFoundError:
            return replace(step, error=_GONE)
        except OSError as error:
            return replace(step, error=error.strerror)
        error_text = None if self._is_free(step) else _TAKEN
        return replace(step, identity=identity, new_folders=new, error=error_text)

    def _tidied_above(self, path: str, artist_folder: str | None = None) -> int:
        """Return how many folders above a path may go once empty: an artist's, or a named one."""

        def may_go(above: str) -> bool:
            folder = self._folders.get(above)
            if folder is None or folder.role == "taste" or not self._is_movable(above):
                return False
            named = any(within(above, top) for top in self._request.named_folders)
            return named or folder.mirrors or above == artist_folder

        return len(list(takewhile(may_go, reversed(ancestors(os.path.dirname(path))))))
