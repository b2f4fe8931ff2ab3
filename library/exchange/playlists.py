"""Making playlists with a view's learned similarity, and reading them from M3U files."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from .. import engine_requests
from ..browse import browsing, query_language
from ..browse.similarity import require_features
from ..library import Library
from .path_styles import paths_in

if TYPE_CHECKING:
    from ...engine.queries import PlaylistBuilder

# A playlist has this many tracks, about an evening of music, unless a length is given.
DEFAULT_COUNT = 25


@dataclass(frozen=True)
class PlaylistOptions:
    """The length of a playlist, the tracks that it may draw on, and the view that judges them.

    Without `count` or `minutes`, it has `DEFAULT_COUNT` tracks.
    """

    count: int | None = None
    minutes: float | None = None
    query: str = ""
    among: Sequence[int] | None = None  # the ids of the only tracks that are allowed
    everything: bool = False  # also allow very long files and speech
    view: str = "learned"
    seed: int | None = None

    @property
    def random_seed(self) -> int:
        """The given seed, or else one from today's date, so that playlists change daily."""
        return datetime.date.today().toordinal() if self.seed is None else self.seed

    def has_room_after(self, tracks: Sequence[Track]) -> bool:
        """Return whether the limits allow another track that is as long as the longest of these."""
        durations = [track.duration or 0 for track in tracks]
        if self.minutes and sum(durations) + max(durations, default=0) > 60 * self.minutes:
            return False
        return len(tracks) < (self.count or (math.inf if self.minutes else DEFAULT_COUNT))


class ForgottenTrack(NamedTuple):
    """A track that has long gone unplayed, and a phrase on why it is offered."""

    track: Track
    reason: str


def playlist_builder(
    library: Library,
    options: PlaylistOptions,
    *,
    without: Sequence[int] = (),
    ends: Sequence[int] = (),
) -> "PlaylistBuilder":
    """Return the maker of playlists from the tracks that the options allow, and from `ends`."""
    from ...engine.queries import PlaylistBounds, PlaylistBuilder

    among = options.among
    if options.query.strip():
        matching = browsing.find(library, query_language.require_exact(options.query))
        among = matching if among is None else list(set(matching).intersection(among))
    seconds = options.minutes and 60 * options.minutes
    count = options.count or (None if seconds else DEFAULT_COUNT)
    bounds = PlaylistBounds(count, seconds, among, without, options.everything)
    return PlaylistBuilder(
        library.db, engine_requests.stored_model(library, options.view), bounds, ends
    )


def _require_tracks(library: Library, ids: list[int]) -> list[Track]:
    if not ids:
        raise TunetreeError("no analysed track fits that playlist; widen the query or the limit")
    return library.tracks(ids)


def like(
    library: Library,
    options: PlaylistOptions,
    seeds: Sequence[Track] = (),
    unlike: Sequence[Track] = (),
) -> list[Track]:
    """Return tracks similar to the seeds, without the seeds. With no seeds, any track may come."""
    liked, disliked = require_features(seeds), require_features(unlike)
    builder = playlist_builder(library, options, without=liked + disliked)
    return _require_tracks(library, builder.best(liked, disliked, options.random_seed))


def path(library: Library, options: PlaylistOptions, start: Track, end: Track) -> list[Track]:
    """Return tracks that lead gradually from `start` to `end`, both of which are included."""
    ends = require_features([start, end])
    return _require_tracks(library, playlist_builder(library, options, ends=ends).path(*ends))


def forgotten(library: Library, options: PlaylistOptions) -> list[ForgottenTrack]:
    """Return tracks that have long gone unplayed and resemble what the user has played lately."""
    resembles = dict(playlist_builder(library, options).forgotten(options.random_seed))
    labels = {
        track.id: track.label for track in library.tracks(set(filter(None, resembles.values())))
    }

    def reason(track: Track) -> str:
        last = track.last_played and datetime.date.fromtimestamp(track.last_played)
        last_played = f"last played in {last:%B %Y}" if last else "never played"
        other = labels.get(resembles[track.id] or 0)
        return f"{last_played}; like {other}, which you play now" if other else last_played

    return [
        ForgottenTrack(track, reason(track)) for track in _require_tracks(library, list(resembles))
    ]


def tracks_of(library: Library, playlist: Path, mappings: Sequence[str] = ()) -> list[Track]:
    """Return the tracks of an M3U file that are present, or raise `TunetreeError` if none is."""
    paths = paths_in(library, playlist, mappings).values()
    ids = (track for path in paths for track in library.find_all(str(path)))
    if tracks := [track for track in library.tracks(ids) if track.state != "missing"]:
        return tracks
    raise TunetreeError(f"{playlist} lists no track of {library.root}; check its paths")


def analysed_tracks_of(library: Library, playlist: Path, mappings: Sequence[str]) -> list[Track]:
    """Return the tracks of an M3U file that have features, or raise `TunetreeError` if none has."""
    if tracks := [track for track in tracks_of(library, playlist, mappings) if track.has_features]:
        return tracks
    raise TunetreeError(f"{playlist} lists no analysed track; see `tunetree status`")
