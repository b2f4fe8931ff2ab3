"""Reading listening history, playlists and similar artists. Importing twice changes nothing."""

import os
import re
from array import array
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from ...conventions.artist_names import without_guests
from ...conventions.spelling import name_key, song_key, valid_unicode
from ...integrations import m3u
from ...integrations.accents import composed
from ...storage.queries import search, tracks
from ...storage.user_data import evidence
from .. import engine_requests
from ..library import Library

# The unmatched rows that are listed; the rest are only counted.
MAX_LISTED = 1000
# What services add to a title or an artist, and tags often lack.
_EDITION = re.compile(r"(?i)\s*(?:[(\[]|\s-\s)[^(\[]*\b(?:remaster(?:ed)?|feat|ft|featuring)\b.*")


@dataclass
class Imported:
    rows: int = 0
    matched: int = 0
    new: int = 0
    unmatched: dict[str, int] = field(default_factory=dict)  # each with the first line that has it

    def miss(self, line: int, what: str) -> None:
        if len(self.unmatched) < MAX_LISTED:
            self.unmatched.setdefault(what, line)


class _Matcher:
    """Finds tracks by path, or by artist and title, without a query for each."""

    def __init__(self, library: Library) -> None:
        self._root = library.root
        absent = search.matching(library.db, [search.Term("missing")])
        present = search.matching(library.db, [search.Term("missing", negated=True)])
        paths = (*library.paths(absent).items(), *library.paths(present).items())
        self._paths = {composed(path): track for track, path in paths}
        self._songs: dict[str, int] = {}
        self._loose_songs: dict[str, int] = {}
        for track, title, artists in tracks.songs(library.db):
            for artist in {*artists, ", ".join(artists), " & ".join(artists), "; ".join(artists)}:
                self._songs[song_key(artist, title)] = track
                self._loose_songs[_loose(artist, title)] = track
        self.find = lru_cache(maxsize=1 << 16)(self._find)

    def _find(self, path: str | None, artist: str | None, title: str | None) -> int | None:
        for spelling in (path, os.path.expanduser(path.replace("\\", "/"))) if path else ():
            whole = os.path.normpath(os.path.join(self._root, spelling))
            if track := self._paths.get(composed(whole)):
                return track
        if not artist or not title:
            return None
        return self._songs.get(song_key(artist, title)) or self._loose_songs.get(
            _loose(artist, title)
        )


def _loose(artist: str, title: str) -> str:
    return song_key(without_guests(artist), _EDITION.sub("", title))


def _learned(library: Library, result: Imported) -> Imported:
    engine_requests.wait_for(library, "relearn" if result.new else "update")
    return result


def plays(library: Library, path: Path, *, day_first: bool | None = None) -> Imported:
    from ...integrations.imports import read_plays

    matcher, result = _Matcher(library), Imported()
    ids, times, listeners = array("q"), array("q"), array("i")
    names: dict[str, int] = {}
    for play in read_plays(path, day_first=day_first):
        result.rows += 1
        if track := matcher.find(play.path, play.artist, play.title):
            ids.append(track)
            times.append(int(play.time))
            listeners.append(names.setdefault(play.user, len(names)))
        else:
            result.miss(play.line, play.path or f"{play.artist} – {play.title}")
    del matcher
    users = [valid_unicode(name).casefold() for name in names]
    with library.db.writing():
        rows = zip(ids, times, map(users.__getitem__, listeners), strict=True)
        result.matched, result.new = len(ids), evidence.add_plays(library.db, rows)
    return _learned(library, result)


def playlist(library: Library, path: Path) -> Imported:
    result, found = Imported(), set()
    for entry in m3u.read_playlist(path):
        result.rows += 1
        if track := library.find(str(entry)):
            result.matched += 1
            found.add(track)
        else:
            result.miss(result.rows, str(entry))
    with library.db.writing():
        result.new = evidence.replace_playlist(library.db, str(path.resolve()), found)
    return _learned(library, result)


def artists(library: Library, path: Path) -> Imported:
    """Pairs that name an artist who is not in the library are kept too, as two may share one."""
    from ...integrations.imports import read_similar_artists

    own = {name_key(artist) for _, artist in evidence.tag_values(library.db, "artists")}
    result, pairs = Imported(), read_similar_artists(path)
    for pair in pairs:
        result.rows += 1
        unknown = [name for name in (pair.artist, pair.similar) if name_key(name) not in own]
        result.matched += not unknown
        for name in unknown:
            result.miss(pair.line, name)
    with library.db.writing():
        result.new = evidence.add_artist_facts(
            library.db,
            "import",
            ((name_key(p.artist), "similar", name_key(p.similar)) for p in pairs),
        )
    return _learned(library, result)
