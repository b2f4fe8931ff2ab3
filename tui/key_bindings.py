"""Every key that works on all pages. The bindings, the palette and the help all come from here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .actions import exporting, filing, playback, playlists, teaching
from .pages.tabs import PAGES
from .session import Selection, Session

SEEK_S = 10

VERBS: dict[str, Callable[[Session, Selection], Awaitable[None]]] = {
    "play": playback.play,
    "play_whole": playback.play_whole,
    "file": filing.file,
    "confirm": filing.confirm,
    "move": teaching.move,
    "rename": teaching.rename,
    "mood": teaching.correct_mood,
    "similar": playlists.similar,
    "playlist": playlists.playlist,
    "save": exporting.save,
    "mpd": exporting.send_to_mpd,
}


@dataclass(frozen=True)
class Command:
    key: str  # empty if it is only in the palette
    title: str
    action: str  # of the shell


SECTIONS = {
    "Go to": (
        Command("/", "Search", "search"),
        *(Command(key, tab.title, f"page({key!r})") for key, tab in PAGES.items()),
    ),
    "Listen": (
        Command("p", "Play a highlight, or a group", "apply('play')"),
        Command("0", "Play from the beginning", "apply('play_whole')"),
        Command("space", "Pause or resume", "pause"),
        Command(",", f"Seek back {SEEK_S} s", f"seek({-SEEK_S})"),
        Command(".", f"Seek forward {SEEK_S} s", f"seek({SEEK_S})"),
        Command("n", "Next track", "next"),
        Command("x", "Stop", "stop"),
    ),
    "Teach and file": (
        Command("m", "Move to another group", "apply('move')"),
        Command("f", "File in a folder", "apply('file')"),
        Command("r", "Rename the group", "apply('rename')"),
        Command("e", "Correct the mood", "apply('mood')"),
        Command("y", "Confirm a guessed filing", "apply('confirm')"),
        Command("u", "Undo a filing or a lesson", "undo"),
        Command("", "Choose whether filing moves or copies", "filing_mode"),
    ),
    "Take away": (
        Command("s", "Similar tracks", "apply('similar')"),
        Command("P", "Make a playlist", "apply('playlist')"),
        Command("w", "Save the list as M3U8", "apply('save', True)"),
        Command("d", "Add to MPD's queue", "apply('mpd')"),
        Command("W", "Add the whole list to MPD", "apply('mpd', True)"),
        Command("E", "Export the view", "export"),
    ),
    "Look": (
        Command("z", "Hide or show the details", "details"),
        Command("t", "Light or dark theme", "app.toggle_theme"),
        Command("?", "Help", "help"),
    ),
}
COMMANDS = [command for section in SECTIONS.values() for command in section]
