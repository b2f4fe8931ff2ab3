"""Choosing the folder that an album gets in the destination to which it is filed."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ...conventions.spelling import fold, name_key, valid_unicode
from ...storage.database import Database
from ...storage.derived import listings
from ...storage.queries import album_tracks
from ...storage.scanned import folders
from ...storage.scanned.folders import Folder
from ..catalog import (
    UNKNOWN_ARTIST,
    VARIOUS_ARTISTS,
    FilingUnit,
    credit_tracks,
    folded_words,
    is_disc,
    is_fixed,
    name_matches_tags,
    named_after,
)
from ..disk import Walker
from ..paths import ancestors, within
from . import folder_pattern
from .folder_pattern import AlbumNames, safe_name

_COMPILATION_FOLDERS = ("various artists", "various", "va", "compilations")


@dataclass(frozen=True, slots=True)
class Album:
    names: AlbumNames
    artist_folder: str | None  # the folder above it, if that is its artist's


@dataclass(frozen=True, slots=True)
class Target:
    folder: str
    artist_folder: str | None = None  # the folder above it, if that is its artist's
    error: str | None = None


def artist_key(name: str) -> str:
    """Return what is equal for `AC/DC` and `AC_DC`, and for `The Band` and `Band, The`."""
    key = folded_words(name_key(name)) or fold(name)
    return _COMPILATION_FOLDERS[0] if key in _COMPILATION_FOLDERS else key


def uses_artist_folders(
    destination: str, holders: Iterable[str], known: Mapping[str, Folder]
) -> bool | None:
    """Say whether most albums in a destination lie in artist folders, or None if it is empty.

    `holders` are the folders that hold tracks, from the destination itself to two levels down.
    """
    votes: Counter[bool] = Counter()
    loose = False
    for album in holders:
        parent = os.path.dirname(album)
        if album == destination:
            loose = True
        elif parent == destination and known[album].role != "taste":
            votes[False] += 1
        elif os.path.dirname(parent) == destination and _is_artists(known.get(parent)):
            votes[True] += 1
    return votes[True] >= votes[False] if votes else (False if loose else None)


def _is_artists(folder: Folder | None) -> bool:
    return bool(folder and folder.mirrors and folder.role != "taste")


class AlbumTargets:
    """Gives each album of one filing a folder of its own."""

    def __init__(self, db: Database, walker: Walker, pattern: str | None) -> None:
        self._db, self._walker, self._pattern = db, walker, pattern
        self._given: dict[str, AlbumNames] = {}  # by the casefolded path
        self._habit_of = cache(self._read_habit)
        self._artist_folders_in = cache(self._read_artist_folders)

    def describe(self, unit: FilingUnit, known: Mapping[str, Folder]) -> Album:
        """Return the names of a unit's album. `known` holds the folders above it."""
        records = listings.records(self._db, (track.id for track in unit.tracks))
        tags = [record.tags for record in records]
        credited = [record for record in records if record.tags.artists or record.tags.album_artist]
        artist = _commonest(credit.artist for credit in credit_tracks(credited).values())
        album, folder = _commonest(t.album for t in tags), os.path.basename(unit.album_folder or "")
        if album and (not folder or _is_only_the_artist(folder, artist, album)):
            folder = safe_name(album)
        year = _commonest(str(t.year or "") for t in tags)
        genre = _commonest(genre for t in tags for genre in t.genres[:1])
        names = AlbumNames(artist, album or valid_unicode(folder), year, genre, folder)
        parent = known.get(os.path.dirname(unit.album_folder or ""))
        if not parent or is_fixed(parent, known) or parent.role == "taste":
            return Album(names, None)
        name = os.path.basename(parent.path)
        is_artists = artist_key(name) == artist_key(artist) or name_matches_tags(
            name, [replace(t, album=None) for t in tags]
        )
        return Album(names, parent.path if is_artists else None)

    def for_loose_tracks(self, unit: FilingUnit, destination: str) -> str:
        """Return the destination itself, unless a pattern gives the tracks' album a folder."""
        if not self._pattern or not unit.tracks[0].album:
            return destination
        target = self._preferred(self.describe(unit, {}), destination)
        return target if self._walker.reaches(target) else destination

    def for_album(self, album: Album, source: str, destination: str) -> Target:
        """Return a free folder. It is the source itself if the album is already in place."""
        above = (os.path.dirname(path) for path in (source, album.artist_folder or source))
        if destination == source or (not self._pattern and destination in above):
            return Target(source)
        preferred = self._preferred(album, destination)
        if preferred != source and within(preferred, source):
            return Target(preferred, error="an album cannot go into itself; choose another folder")
        for target in filter(self._walker.reaches, self._choices(album, preferred, destination)):
            if target == source:
                return Target(source)
            if target.casefold() not in self._given and _is_vacant(self._walker.root, target):
                self._given[target.casefold()] = album.names
                return Target(target, _artist_folder_above(target, album))
            if self._holds_same_album(target, album.names):
                return Target(target, error=f"the name {target} is taken; rename one of the two")
        fault = "is taken" if self._walker.reaches(preferred) else "is one that tunetree ignores"
        return Target(preferred, error=f"the name {preferred} {fault}; rename the album's folder")

    def _choices(self, album: Album, preferred: str, destination: str) -> list[str]:
        """Return the preferred folder, and one that has the artist in its name."""
        if not album.names.artist:
            return [preferred]
        folder, name = os.path.split(preferred)
        beside = folder if self._walker.reaches(folder) else destination
        return [preferred, os.path.join(beside, f"{safe_name(album.names.artist)} - {name}")]

    def _preferred(self, album: Album, destination: str) -> str:
        names = album.names
        if self._pattern:
            named = replace(
                names, artist=names.artist or UNKNOWN_ARTIST, folder=valid_unicode(names.folder)
            )
            return os.path.join(destination, folder_pattern.fill(self._pattern, named))
        key = artist_key(names.artist)
        if not names.artist or artist_key(os.path.basename(destination)) == key:
            return os.path.join(destination, names.folder)
        wanted = self._habit_of(destination)
        if wanted is None:
            wanted = bool(album.artist_folder) or self._library_habit
        kept = os.path.basename(album.artist_folder or "") or safe_name(names.artist)
        existing = self._artist_folders_in(destination)
        if wanted:
            existing.setdefault(key, existing.get(artist_key(kept), kept))
        return os.path.join(destination, existing.get(key, ""), names.folder)

    def _holds_same_album(self, target: str, names: AlbumNames) -> bool:
        other = self._given.get(target.casefold())
        if other is None and (tracks := album_tracks.below(self._db, target)):
            other = self.describe(FilingUnit(tracks, target), {}).names
        return other is not None and _identity(other) == _identity(names)

    @cached_property
    def _folders(self) -> dict[str, Folder]:
        return {folder.path: folder for folder in folders.every(self._db)}

    @cached_property
    def _holders(self) -> set[str]:
        """The folders that hold tracks, where a disc counts as the folder above it."""
        counts = folders.track_counts(self._db)
        paths = (path for path, folder in self._folders.items() if folder.id in counts)
        return {os.path.dirname(path) if is_disc(path) else path for path in paths}

    @cached_property
    def _holders_near(self) -> dict[str, list[str]]:
        """The holders at or up to two levels below each folder."""
        near = defaultdict(list)
        for holder in sorted(self._holders):
            for above in ["", *ancestors(holder)][-3:]:
                near[above].append(holder)
        return near

    @cached_property
    def _library_habit(self) -> bool:
        """Whether most albums outside the inboxes lie in artist folders."""
        votes = Counter(
            _is_artists(self._folders.get(os.path.dirname(album)))
            for album in self._holders
            if self._folders[album].role == "catalog"
        )
        return votes[True] > votes[False]

    def _read_habit(self, destination: str) -> bool | None:
        return uses_artist_folders(destination, self._holders_near[destination], self._folders)

    def _read_artist_folders(self, destination: str) -> dict[str, str]:
        """Return the names of a destination's subfolders that hold albums, by `artist_key`."""
        parents = map(os.path.dirname, self._holders_near[destination])
        return {
            artist_key(os.path.basename(path)): os.path.basename(path)
            for path in parents
            if path and os.path.dirname(path) == destination and self._folders[path].role != "taste"
        }


def _artist_folder_above(target: str, album: Album) -> str | None:
    parent = os.path.dirname(target)
    names = (album.names.artist, os.path.basename(album.artist_folder or ""))
    is_artists = artist_key(os.path.basename(parent)) in {artist_key(n) for n in names if n}
    return parent if is_artists else None


def _commonest(values: Iterable[str | None]) -> str:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), "")


def _identity(names: AlbumNames) -> Sequence[str]:
    # Compilations share their artist, so it takes the year to tell two of one name apart.
    return (
        artist_key(names.artist),
        fold(names.album),
        names.year * (names.artist == VARIOUS_ARTISTS),
    )


def _is_only_the_artist(folder: str, artist: str, album: str) -> bool:
    return artist_key(folder) == artist_key(artist) and not named_after(folder, album)


def _is_vacant(root: str, folder: str) -> bool:
    path = os.path.join(root, folder)
    return not os.listdir(path) if os.path.isdir(path) else not os.path.lexists(path)
