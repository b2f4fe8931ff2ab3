"""Playing through mpv and MPD, and recording what is heard."""

import logging
import os
import threading
from collections.abc import Sequence
from pathlib import Path

from ...integrations.players import NowPlaying, Player
from ...storage.user_data import evidence
from .. import settings
from ..errors import EXPECTED, explain
from ..library import Library
from ..typed_paths import expand_home

__all__ = ["NowPlaying", "Player"]

log = logging.getLogger(__name__)


def _record(library: Library, path: Path, at: float) -> None:
    try:
        if track := library.find(str(path)):
            with library.db.writing():
                evidence.add_live_play(library.db, track, int(at))
    except EXPECTED as error:
        log.warning("a play was not recorded: %s", explain(error))


def player(library: Library) -> Player:
    """Return an mpv that records what it plays. It starts when it first plays."""
    arguments = settings.load().mpv_arguments
    return Player(lambda path, at: _record(library, path, at), arguments=arguments)


def _mpd_folder() -> Path | None:
    folder = settings.load().mpd_music_folder
    return Path(expand_home(folder)) if folder else None


def send_to_mpd(library: Library, tracks: Sequence[int]) -> int:
    """Add tracks to the end of MPD's queue. Return how many it took."""
    from ...integrations.players import enqueue_in_mpd

    paths = library.paths(tracks)
    files = [Path(paths[track]) for track in tracks if track in paths]
    return enqueue_in_mpd(files, root=Path(library.root), music_folder=_mpd_folder())


def records_mpd(chosen: settings.Settings) -> bool:
    named = bool(os.environ.get("MPD_HOST") or os.environ.get("MPD_PORT"))
    return named if chosen.mpd_plays is None else chosen.mpd_plays


def record_mpd(library: Library, stop: threading.Event) -> None:
    """Record what MPD plays until `stop` is set."""
    from ...integrations.players import follow_mpd_plays

    follow_mpd_plays(
        lambda path, at: _record(library, path, at),
        root=Path(library.root),
        music_folder=_mpd_folder(),
        stop=stop,
    )
