"""Playing tracks through mpv and MPD, and recording their plays."""

import logging
import math
import os
import threading
from collections.abc import Sequence
from pathlib import Path

from ...integrations.entries import ImagePart
from ...integrations.players import NowPlaying, Player
from ...storage.queries.tracks import Track
from ...storage.user_data import evidence
from .. import settings
from ..errors import EXPECTED, explain
from ..library import Library
from ..typed_paths import expand_home

__all__ = ["NowPlaying", "Player"]

log = logging.getLogger(__name__)


def _record_play(library: Library, path: Path, at: float, second: float | None = None) -> None:
    """Store a play if the path is a track of the library. A failure is only logged.

    For an image, it goes to the song that `second` lies in, or without that to all songs.
    """
    try:
        for track in library.tracks(library.find_all(str(path))):
            part = track.part
            if second is None or not part or part.start <= second < (part.end or math.inf):
                with library.db.writing():
                    evidence.add_live_play(library.db, track.id, int(at))
    except EXPECTED as error:
        log.warning("a play was not recorded: %s", explain(error))


def player(library: Library) -> Player:
    """Return an mpv player whose plays are recorded. Its process starts with the first track."""
    arguments = settings.load().mpv_arguments
    return Player(lambda path, at: _record_play(library, path, at), arguments=arguments)


def image_parts(tracks: Sequence[Track]) -> dict[Path, ImagePart]:
    """Return where each song of an image among these tracks lies, by its path."""
    return {
        Path(t.path): ImagePart(Path(t.file), t.part.start, t.part.end) for t in tracks if t.part
    }


def _mpd_folder() -> Path | None:
    folder = settings.load().mpd_music_folder
    return Path(expand_home(folder)) if folder else None


def send_to_mpd(library: Library, tracks: Sequence[int]) -> int:
    """Add tracks to the end of MPD's queue, and return how many of them MPD accepted."""
    from ...integrations.players import enqueue_in_mpd

    known = library.tracks(tracks)
    return enqueue_in_mpd(
        [Path(track.path) for track in known],
        root=Path(library.root),
        music_folder=_mpd_folder(),
        parts=image_parts(known),
    )


def should_record_mpd(user_settings: settings.Settings) -> bool:
    """Say whether MPD's plays are to be recorded. By default they are if its address is set."""
    address_is_set = bool(os.environ.get("MPD_HOST") or os.environ.get("MPD_PORT"))
    return address_is_set if user_settings.mpd_plays is None else user_settings.mpd_plays


def record_mpd_plays(library: Library, stop: threading.Event) -> None:
    """Record what MPD plays until `stop` is set."""
    from ...integrations.players import follow_mpd_plays

    follow_mpd_plays(
        lambda path, at: _record_play(library, path, at),
        on_part_played=lambda path, at, second: _record_play(library, path, at, second),
        root=Path(library.root),
        music_folder=_mpd_folder(),
        stop=stop,
    )
