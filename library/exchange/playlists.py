"""Playlists under the user's own metric."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...integrations import m3u
from ...integrations.entries import Entry
from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from .. import engine_requests
from ..browse import browsing, query_language
from ..browse.similarity import require_features
from ..library import Library

if TYPE_CHECKING:
    from ...engine.queries import PlaylistBuilder

DEFAULT_COUNT = 25
_SUFFIXES = (".m3u", ".m3u8")


@dataclass(frozen=True)
class Choice:
    """What a playlist may hold. Without a count or minutes it has `DEFAULT_COUNT` tracks."""

    count: int | None = None
    minutes: float | None = None
    query: str = ""
    among: Sequence[int] | None = None
    everything: bool = False  # very long files and speech too
    view: str = "learned"
    seed: int | None = None  # by default today's date

    @property
    def chance(self) -> int:
        return datetime.date.today().toordinal() if self.seed is None else self.seed


def _sequencer(
    library: Library, choice: Choice, *, without: Sequence[int] = (), ends: Sequence[int] = ()
) -> "PlaylistBuilder":
    from ...engine.queries import PlaylistBounds, PlaylistBuilder

    among = choice.among
    if choice.query.strip():
        found = browsing.find(library, query_language.require_exact(choice.query))
        among = found if among is None else list(set(found).intersection(among))
    seconds = choice.minutes and 60 * choice.minutes
    count = choice.count or (None if seconds else DEFAULT_COUNT)
    bounds = PlaylistBounds(count, seconds, among, without, choice.everything)
    return PlaylistBuilder(
        library.db, engine_requests.stored_model(library, choice.view), bounds, ends
    )


def _some(library: Library, ids: list[int]) -> list[Track]:
    if not ids:
        raise TunetreeError("no analysed track fits that playlist; widen the query or the limit")
    return library.tracks(ids)


def like(
    library: Library, choice: Choice, seeds: Sequence[Track] = (), unlike: Sequence[Track] = ()
) -> list[Track]:
    """Return other tracks like the seeds, or without seeds any that the choice allows."""
    liked, shunned = require_features(seeds), require_features(unlike)
    sequencer = _sequencer(library, choice, without=liked + shunned)
    return _some(library, sequencer.best(liked, shunned, choice.chance))


def path(library: Library, choice: Choice, start: Track, end: Track) -> list[Track]:
    """Return a smooth way from one track to another, both included."""
    ends = require_features([start, end])
    return _some(library, _sequencer(library, choice, ends=ends).path(*ends))


def dj_set(
    library: Library, choice: Choice, seeds: Sequence[Track] = (), unlike: Sequence[Track] = ()
) -> list[Track]:
    """Return tracks that mix one into the next, from the first seed if the choice allows it."""
    liked, shunned = require_features(seeds), require_features(unlike)
    sequencer = _sequencer(library, choice, without=shunned)
    return _some(library, sequencer.dj_set(liked, shunned, choice.chance))


def forgotten(library: Library, choice: Choice) -> list[tuple[Track, str]]:
    """Return tracks long unplayed that are close to what is played now, each with the reason."""
    near = dict(_sequencer(library, choice).forgotten(choice.chance))
    labels = {track.id: track.label for track in library.tracks(set(filter(None, near.values())))}

    def reason(track: Track) -> str:
        last = track.last_played and datetime.date.fromtimestamp(track.last_played)
        heard = f"last played in {last:%B %Y}" if last else "never played"
        other = labels.get(near[track.id] or 0)
        return f"{heard}; like {other}, which you play now" if other else heard

    return [(track, reason(track)) for track in _some(library, list(near))]


def tracks_of(library: Library, playlist: Path) -> list[Track]:
    """Return the described tracks of an M3U file."""
    found = (library.find(str(path)) for path in m3u.read_playlist(playlist))
    tracks = [
        t for t in library.tracks(filter(None, found)) if t.has_features and t.state != "missing"
    ]
    if not tracks:
        raise TunetreeError(
            f"{playlist} lists no analysed track of {library.root}; check its paths"
        )
    return tracks


def entry(track: Track) -> Entry:
    return Entry(
        Path(track.path),
        track.title,
        track.artist,
        track.album or "",
        track.duration,
        track.bpm,
        track.key,
    )


def write(
    tracks: Sequence[Track], target: Path, *, relative: bool = False, after: Path | None = None
) -> None:
    """Write an M3U8 file, which may begin with all the files of another playlist."""
    target = target.absolute()
    if target.suffix.lower() not in _SUFFIXES and _holds_something_else(target):
        raise TunetreeError(f"{target} exists and is no playlist; choose a name that ends in .m3u8")
    opening = map(Entry, m3u.read_playlist(after)) if after else ()
    entries = [*opening, *map(entry, tracks)]
    m3u.write_playlist(target, entries, relative=relative)


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(7) not in (b"", b"#EXTM3U")
