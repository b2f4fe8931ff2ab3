"""The actions that global keys apply to the selected tracks or group.

Importing them all takes a tenth of the browser's start, so the main screen does it afterwards.
"""

from collections.abc import Awaitable, Callable

from ..session import Selection, Session
from . import exporting, filing, playback, playlists, reshaping, teaching

# The action `apply('name')` calls the function of that name with the current selection.
SELECTION_ACTIONS: dict[str, Callable[[Session, Selection], Awaitable[None]]] = {
    "play": playback.play,
    "play_from_start": playback.play_from_start,
    "audition": playback.audition,
    "add_next": playback.add_next,
    "add_last": playback.add_last,
    "confirm": filing.confirm,
    "mpd": exporting.send_to_mpd,
}
# These open a dialog or a page, which the next keys wait for.
ASKING_ACTIONS: dict[str, Callable[[Session, Selection], Awaitable[None]]] = {
    "file": filing.file,
    "move": teaching.move,
    "rename": teaching.rename,
    "merge": reshaping.merge,
    "split": reshaping.split,
    "regroup": reshaping.move,
    "mood": teaching.correct_mood,
    "similar": playlists.similar,
    "playlist": playlists.playlist,
    "save": exporting.save,
}
