"""Keeping MPD's queue filled from a radio, which the plays and skips in any client steer."""

import contextlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..entries import ImagePart
from .mpd import Playback, connection, playback, poll
from .mpd_names import MusicFolder, unknown_track_error
from .mpd_queue import AT_THE_END, QueueOptions, enqueue
from .play_counter import seconds_to_count

if TYPE_CHECKING:
    from mpd import MPDClient

# This many songs wait after the current one, which allows a few quick skips.
SONGS_AHEAD = 5
# The radio's songs leave the queue once this many later ones have played, as it has a limit.
SONGS_KEPT = 100
# MPD is taken not to have the library if it lacks this many of the radio's tracks in a row.
_MAX_UNKNOWN = 100


class TrackSource(Protocol):
    """A radio whose tracks are named by their paths."""

    def next_tracks(self, count: int) -> Mapping[Path, ImagePart | None]:
        """Return the next tracks in order, each with its place in an image if it has one."""

    def withdraw(self, paths: Iterable[Path]) -> None:
        """Note that tracks left the queue unheard."""

    def heard(self, path: Path, *, skipped: bool) -> None:
        """Note that a song has ended. It may be one that the radio did not give."""


def queued_in_mpd(folder: MusicFolder, *, around: int) -> list[Path | None]:
    """Return the paths of the current song, or else the last, and then of its neighbours.

    At most `around` songs are read on each side. A song that is no local file gives None.
    """
    with connection() as client:
        now = playback(client)
        middle = int(now.song.get("pos", now.queue_length - 1))
        songs = client.playlistinfo((max(0, middle - around), middle + around + 1))
    songs.sort(key=lambda song: abs(int(song["pos"]) - middle))
    return [folder.path_of(song) for song in songs]


class QueueFiller:
    """A filler of MPD's queue. It removes only songs that it has added itself."""

    def __init__(self, source: TrackSource, folder: MusicFolder) -> None:
        self._source, self._folder = source, folder
        # The radio's songs by id, oldest first: those that wait, and those that have begun.
        self._waiting: dict[str, Path] = {}
        self._begun: dict[str, Path] = {}
        self._client: MPDClient | None = None
        self._last: Playback | None = None

    def start(self, options: QueueOptions) -> None:
        """Add the radio's first tracks as the options say."""
        with connection() as client:
            self._add(client, SONGS_AHEAD, options)

    def run(self, stop: threading.Event) -> None:
        """Keep the queue filled until `stop` is set, even across restarts of MPD."""
        poll(self._step, stop)

    def _step(self, client: "MPDClient", now: Playback) -> None:
        if self._client not in (None, client):
            # A restarted MPD numbers its songs anew, so an old id may be one of the user's songs.
            self._waiting, self._begun, self._last = {}, {}, None
        last, self._last, self._client = self._last, now, client
        current = now.song.get("id")
        if last and last.song.get("id") != current and self._react(client, last, now):
            self._add(client, SONGS_AHEAD - self._ahead(client, playback(client)), AT_THE_END)
        if current in self._waiting and now.state != "stop":
            self._begun[current] = self._waiting.pop(current)
            oldest = list(self._begun)[:-SONGS_KEPT]
            _delete(client, oldest)
            self._begun = {id: path for id, path in self._begun.items() if id not in oldest}
        # While another client is changing the queue, as by clearing and loading, nothing is added.
        if last and last.queue_version == now.queue_version:
            self._add(client, SONGS_AHEAD - self._ahead(client, playback(client)), AT_THE_END)

    def _react(self, client: "MPDClient", last: Playback, now: Playback) -> bool:
        """Tell the radio how a song ended. After a skip, drop its waiting songs and return True."""
        if last.state == "stop":
            return False
        skipped = last.elapsed < seconds_to_count(last.duration)
        if skipped and now.state == "stop":
            return False
        if path := self._begun.get(last.song["id"]) or self._folder.path_of(last.song):
            self._source.heard(path, skipped=skipped)
        if skipped:
            dropped = [id for id in self._waiting if id != now.song.get("id")]
            _delete(client, dropped)
            self._source.withdraw([self._waiting.pop(id) for id in dropped])
        return skipped

    def _ahead(self, client: "MPDClient", now: Playback) -> int:
        """Return how many songs are still to play. In random mode only the radio's are known."""
        if not now.random:
            return now.queue_length - int(now.song.get("pos", -1)) - 1
        self._waiting = {id: path for id, path in self._waiting.items() if _is_queued(client, id)}
        return len(self._waiting)

    def _add(self, client: "MPDClient", count: int, options: QueueOptions) -> None:
        """Add up to `count` tracks, and at least one if that is positive."""
        tried = 0
        while count > 0:
            tracks = self._source.next_tracks(count)
            parts = {path: part for path, part in tracks.items() if part}
            if added := enqueue(client, self._folder, list(tracks), parts, options):
                self._waiting |= added
                return
            if (tried := tried + len(tracks)) >= _MAX_UNKNOWN:
                raise unknown_track_error(next(iter(tracks)))


def _is_queued(client: "MPDClient", song: str) -> bool:
    from mpd import CommandError

    try:
        return bool(client.playlistid(song))
    except CommandError:
        return False


def _delete(client: "MPDClient", songs: Sequence[str]) -> None:
    """Delete songs by id, passing over those that the user has deleted already."""
    from mpd import CommandError

    for song in songs:
        with contextlib.suppress(CommandError):
            client.deleteid(song)
