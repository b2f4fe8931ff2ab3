"""Every key that works on all pages. The bindings, the palette and the help all come from here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .actions import filing, playback, sharing, teaching
from .pages.inbox import InboxPage
from .pages.lessons import LessonsPage
from .pages.lists import DuplicatesPage, RediscoverPage
from .pages.moods import MoodsPage
from .pages.page import Page
from .pages.questions import QuestionsPage
from .pages.status import StatusPage
from .pages.taste import TastePage
from .session import Selection, Session

SEEK_S = 10

# By their keys, each with the name on its tab.
PAGES: dict[str, tuple[str, Callable[[Session], Page]]] = {
    "i": ("inbox", InboxPage),
    "M": ("map", MoodsPage),
    "T": ("taste", TastePage),
    "A": ("ask", QuestionsPage),
    "L": ("lessons", LessonsPage),
    "R": ("rediscover", RediscoverPage),
    "D": ("duplicates", DuplicatesPage),
    "S": ("status", StatusPage),
}
VERBS: dict[str, Callable[[Session, Selection], Awaitable[None]]] = {
    "play": playback.play,
    "play_whole": playback.play_whole,
    "file": filing.file,
    "confirm": filing.confirm,
    "move": teaching.move,
    "rename": teaching.rename,
    "mood": teaching.correct_mood,
    "similar": sharing.similar,
    "playlist": sharing.playlist,
    "save": sharing.save,
    "mpd": sharing.send_to_mpd,
}


@dataclass(frozen=True)
class Command:
    key: str  # empty if it is only in the palette
    title: str
    action: str  # of the shell


SECTIONS = {
    "Go to": (
        Command("/", "Search", "search"),
        Command("i", "Inbox: file what is new", "page('i')"),
        Command("M", "Mood map", "page('M')"),
        Command("T", "Taste: what was learned", "page('T')"),
        Command("A", "Answer questions by ear", "page('A')"),
        Command("L", "Lessons: list and forget", "page('L')"),
        Command("R", "Rediscover forgotten music", "page('R')"),
        Command("D", "Duplicates", "page('D')"),
        Command("S", "Status and failed files", "page('S')"),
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
