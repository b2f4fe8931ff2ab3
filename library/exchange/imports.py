"""Importing listening history, playlists and similar artists. A repeated import adds nothing."""

import os
import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from ...conventions.artist_names import without_featured_artists
from ...conventions.progress import doing
from ...conventions.spelling import name_key, song_key, valid_unicode
from ...integrations import m3u
from ...integrations.path_mappings import is_windows_path
from ...storage.errors import TunetreeError
from ...storage.queries import tracks
from ...storage.user_data import evidence, server_plays
from ...storage.user_data.recorded_plays import RecordedPlays
from .. import engine_requests
from ..legacy_text import legacy_decoder
from ..library import Library
from . import exported_playlists
from .path_styles import incoming_mappings, paths_in
from .track_paths import TrackPaths

# At most this many unmatched names are listed, since a long history may have very many.
MAX_LISTED = 1000
# Services add suffixes such as "(2009 Remaster)" or "(feat. X)" to titles, and tags often lack
# them.
_EDITION = re.compile(r"(?i)\s*(?:[(\[]|\s-\s)[^(\[]*\b(?:remaster(?:ed)?|feat|ft|featuring)\b.*")


@dataclass
class ImportResult:
    """How many rows a file had, how many matched the library, and how many of those were new."""

    rows: int = 0
    matched: int = 0
    new: int = 0
    unmatched: dict[str, int] = field(default_factory=dict)  # the first line number of each

    def add_unmatched(self, line: int, what: str) -> None:
        if len(self.unmatched) < MAX_LISTED:
            self.unmatched.setdefault(what, line)


class _Matcher:
    """An in-memory index that finds a track by its path, or by its artist and title."""

    def __init__(self, library: Library) -> None:
        self._root = library.root
        self.paths = TrackPaths(library)
        self._songs: dict[str, int] = {}
        self._loose_songs: dict[str, int] = {}
        for track, title, artists in tracks.songs(library.db):
            for artist in {*artists, ", ".join(artists), " & ".join(artists), "; ".join(artists)}:
                self._songs[song_key(artist, title)] = track
                self._loose_songs[_loose_song_key(artist, title)] = track
        self.find = lru_cache(maxsize=1 << 16)(self._find)

    def _find(self, path: str | None, artist: str | None, title: str | None) -> list[int]:
        """Return the track of a play, or all songs of an image that was played whole."""
        for spelling in (path, os.path.expanduser(path.replace("\\", "/"))) if path else ():
            absolute = os.path.normpath(os.path.join(self._root, spelling))
            if len(at_path := self.paths.at(absolute)) == 1:
                return at_path
            if at_path:
                named = self._by_title(artist, title)
                return [named] if named in at_path else at_path
        return [track] if (track := self._by_title(artist, title)) else []

    def _by_title(self, artist: str | None, title: str | None) -> int:
        """Return the id of the track with this artist and title, or 0."""
        if not artist or not title:
            return 0
        return self._songs.get(song_key(artist, title)) or self._loose_songs.get(
            _loose_song_key(artist, title), 0
        )


def _loose_song_key(artist: str, title: str) -> str:
    """Return a key for a song that ignores featured artists and edition suffixes."""
    return song_key(without_featured_artists(artist), _EDITION.sub("", title))


def _current_ids(library: Library, paths: Mapping[int, str]) -> dict[int, int]:
    """Map the ids of tracks, given with their paths, to the ids that those tracks have by now.

    While a file is being imported, the engine may recognise a new track as a known one that has
    moved, and delete the new id. A track that is gone altogether is left out. Call this within
    the transaction that stores the ids.
    """
    existing = library.paths(paths)
    current = {old: old if old in existing else library.find(paths[old]) for old in paths}
    return {old: new for old, new in current.items() if new is not None}


def _wait_for_views(library: Library, added: int) -> None:
    """Return once the views have learned from the rows that were added, if there are any."""
    engine_requests.wait_for(library, "relearn" if added else "update")


@doing("reading the plays")
def plays(library: Library, path: Path, *, day_first: bool | None = None) -> ImportResult:
    """Import the plays in a history file. `day_first` says how to read a date like 01/02/2024."""
    from ...integrations.imports import read_plays

    with library.snapshot():
        matcher = _Matcher(library)
    result = ImportResult()
    times: dict[tuple[int, str], array[int]] = defaultdict(lambda: array("q"))  # by track and user
    for play in read_plays(path, legacy_decoder(), day_first=day_first):
        result.rows += 1
        found = matcher.find(play.path, play.artist, play.title)
        for track in found:
            times[track, play.user].append(int(play.time))
        if found:
            result.matched += 1
        else:
            names_in_file = f"{play.artist or '?'} – {play.title or '?'}"
            result.add_unmatched(play.line, play.path or names_in_file)
    paths = {track: matcher.paths.by_id[track] for track, _ in times}
    del matcher
    listeners = {user: valid_unicode(user).casefold() for _, user in times}
    with library.db.writing():
        current, recorded = _current_ids(library, paths), RecordedPlays(library.db)
        # SQLite stores rows much faster in the order of their key.
        rows = (
            (current[track], at, listeners[user])
            for track, user in sorted(times)
            if track in current
            for at in times[track, user]
            if not recorded.has(current[track], at)
        )
        added = evidence.add_plays(library.db, rows)
        result.new = max(0, added - server_plays.merge_with_history(library.db))
    _wait_for_views(library, added)
    return result


@doing("reading the playlist")
def playlist(library: Library, path: Path, mappings: Sequence[str] = ()) -> ImportResult:
    """Import an M3U playlist as evidence, replacing any earlier import of the same file."""
    result = ImportResult()
    paths: dict[int, str] = {}
    if mappings:
        entries = m3u.paths_by_line(path, incoming_mappings(mappings), legacy_decoder())
    else:
        entries = paths_in(library, path)
    written = m3u.body_by_line(path, legacy_decoder())
    for line, entry in entries.items():
        result.rows += 1
        if found := library.find_all(str(entry)):
            result.matched += 1
            paths |= library.paths(found)
        else:
            result.add_unmatched(
                line, written[line] if is_windows_path(written[line]) else str(entry)
            )
    with library.db.writing():
        ids = set(_current_ids(library, paths).values())
        if exported_playlists.among(library.db, {(path.stem,): ids}):
            raise TunetreeError(
                f"{path} is one of tunetree's exports, and would teach it its own guesses;"
                " edit or rename it to make it yours"
            )
        result.new = evidence.replace_playlist(library.db, str(path.resolve()), ids)
    _wait_for_views(library, result.new)
    return result


@doing("reading the artists")
def artists(library: Library, path: Path) -> ImportResult:
    """Import a CSV file of pairs of similar artists.

    A pair is stored even if one artist is not in the library, because two artists of the library
    may both be similar to that one.
    """
    from ...integrations.imports import read_similar_artists

    known_artists = {name_key(artist) for _, artist in evidence.tag_values(library.db, "artists")}
    result, pairs = ImportResult(), read_similar_artists(path, legacy_decoder())
    for pair in pairs:
        result.rows += 1
        unknown = [
            name for name in (pair.artist, pair.similar) if name_key(name) not in known_artists
        ]
        if not unknown:
            result.matched += 1
        for name in unknown:
            result.add_unmatched(pair.line, name)
    with library.db.writing():
        result.new = evidence.add_artist_facts(
            library.db,
            "import",
            ((name_key(p.artist), "similar", name_key(p.similar)) for p in pairs),
        )
    _wait_for_views(library, result.new)
    return result
