"""Putting files in folders, and taking that back."""

from collections.abc import Sequence

from ...library import Track
from ...library.organise import filing, folders, suggesting
from ...library.organise.filing import Outcome
from ...library.typed_paths import expand_home
from ...library.wording import counted
from ..dialogs import Menu, Option, Picker
from ..session import Selection, Session

_MODES = {
    "move": "move the files into their folders",
    "copy": "copy them, and leave the originals",
    "never": "touch no file; only record where they belong",
}
# Filing more tracks than a long album has is asked about first.
MANY = 30


async def choose_mode(session: Session) -> str | None:
    about = (
        "Moving breaks the paths that programs such as Rekordbox, Mixxx and beets remember."
        " No file is ever overwritten, and u undoes each filing."
    )
    if mode := await session.ask(
        Menu("From now on, filing in this library should…", _MODES, about)
    ):
        await session.write(filing.choose_mode, session.library, mode)
    return mode


async def file_in(session: Session, tracks: Sequence[Track], folder: str) -> None:
    async with session.asking:  # so that the question comes once, however fast the keys
        mode = await session.read(filing.chosen_mode, session.library) or await choose_mode(session)
    if mode:
        outcome = await session.write(filing.file, session.library, tracks, folder, mode=mode)
        _report(session, outcome, "; u undoes")


def _report(session: Session, outcome: Outcome, ending: str = "") -> None:
    message = outcome.message(brief=True)
    summary = message[:1].upper() + message[1:]
    if failures := outcome.failures:
        name = failures[0].source.rsplit("/", 1)[-1]
        others = f" So did {counted(len(failures) - 1, 'other file')}." if failures[1:] else ""
        session.say(f"{name} stayed: {failures[0].error}.{others} {summary}", failure=True)
    else:
        session.say(summary + ending)


async def file(session: Session, selection: Selection) -> None:
    """Ask for a folder, and file the selection there. A group offers to become one."""
    library, tracks = session.library, await session.tracks(selection)
    if not tracks:
        return
    compared = [] if selection.group else [track.id for track in tracks]
    suggested = await session.read(suggesting.together, library, compared)
    notes = {each.name: f"{each.confidence:.0%} sure" for each in suggested}
    names = dict.fromkeys([*notes, *await session.read(folders.taste_folders, library)])
    options = [Option(name, name, notes.get(name, "")) for name in names]
    picker = Picker(
        f"File {selection.name} in…", options, "folder", value=_as_folder(session, selection)
    )
    if (folder := await session.ask(picker)) is None:
        return
    if len(tracks) > MANY:
        choices = {"Cancel": "", "File them": f"{counted(len(tracks), 'track')}, in {folder}/"}
        if await session.ask(Menu("So many?", choices)) != "File them":
            return
    await file_in(session, tracks, library.absolute(expand_home(folder, library.root)))


def _as_folder(session: Session, selection: Selection) -> str:
    """Return the folder that a group would be, below the nearest one that holds it."""
    if not selection.group or not (way := selection.group[1].path_from_root()):
        return ""
    above = next((node.folder for node in reversed(way) if node.folder), "")
    name = "" if way[-1].folder else way[-1].name.replace("/", "-")
    return f"{above}/{name}".removeprefix(session.library.root).strip("/")


async def confirm(session: Session, selection: Selection) -> None:
    count = await session.write(filing.confirm, session.library, await session.tracks(selection))
    nothing = "Only tracks that were filed on a suggestion (◐) need confirming"
    session.say(f"Confirmed {counted(count, 'track')}" if count else nothing)


async def undo(session: Session) -> None:
    _report(session, await session.write(filing.undo, session.library))
