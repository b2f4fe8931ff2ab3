"""Actions that file tracks in folders, confirm a filing or undo one."""

from collections.abc import Sequence

from ...conventions.spelling import capitalised
from ...library import Track
from ...library.organise import filing, folders, undoing
from ...library.organise.outcomes import Outcome
from ...library.suggest import suggesting
from ...library.suggest.suggesting import Suggestion
from ...library.typed_paths import expand_home
from ...library.wording import counted
from ..dialogs import Menu, Option, Picker
from ..session import Selection, Session

_MODE_NOTES = {
    "move": "move the files into their folders",
    "copy": "copy them, and leave the originals",
    "never": "touch no file; only record where they belong",
}
# Filing more than this many tracks, which is more than a long album has, needs confirmation.
CONFIRM_ABOVE = 30


async def choose_mode(session: Session) -> str | None:
    """Ask for the filing mode and store it. Return it, or None if the user cancels."""
    about = (
        "Moving breaks the paths that programs such as Rekordbox, Mixxx and beets remember."
        " No file is ever overwritten, and u undoes each filing."
    )
    first = await session.read(filing.proposed_mode, session.library)
    notes = {first: _MODE_NOTES[first]} | _MODE_NOTES
    if mode := await session.ask(Menu("From now on, filing in this library should…", notes, about)):
        await session.write(filing.choose_mode, session.library, mode)
    return mode


async def file_in(session: Session, tracks: Sequence[Track], folder: str | Suggestion) -> None:
    """File tracks in a suggested folder, or an absolute one. The first filing asks for the mode."""
    # The lock keeps several quick filings from each asking for the mode.
    async with session.filing_mode_lock:
        mode = await session.read(filing.chosen_mode, session.library) or await choose_mode(session)
    if mode:
        outcome = await session.write(filing.file, session.library, tracks, folder, mode=mode)
        report(session, outcome, "; u undoes")


def report(session: Session, outcome: Outcome, suffix: str = "") -> None:
    """Show the outcome of a filing or an undo. `suffix` is added only if no file failed."""
    summary = capitalised(outcome.message())
    if failures := outcome.failures:
        name = failures[0].source.rsplit("/", 1)[-1]
        others = f" So did {counted(len(failures) - 1, 'other file')}." if failures[1:] else ""
        session.say(f"{name} stayed: {failures[0].error}.{others} {summary}", failure=True)
    else:
        session.say(summary + suffix)


async def file(session: Session, selection: Selection) -> None:
    """Ask for a folder and file the selection there. For a group, propose a folder of its name."""
    library, tracks = session.library, await session.tracks(selection)
    if not tracks:
        return
    ids = [] if selection.is_collection else [track.id for track in tracks]
    suggested = await session.read(suggesting.combined_suggestions, library, ids)
    notes = {suggestion.name: f"{suggestion.confidence:.0%} sure" for suggestion in suggested}
    names = dict.fromkeys([*notes, *await session.read(folders.taste_folders, library)])
    options = [Option(name, name, notes.get(name, "")) for name in names]
    picker = Picker(
        f"File {selection.name} in…", options, "folder", value=_folder_for_group(session, selection)
    )
    if (folder := await session.ask(picker)) is None:
        return
    if len(tracks) > CONFIRM_ABOVE:
        choices = {"Cancel": "", "File them": f"{counted(len(tracks), 'track')}, in {folder}/"}
        if await session.ask(Menu("So many?", choices)) != "File them":
            return
    await file_in(session, tracks, library.absolute(expand_home(folder, library.root)))


def _folder_for_group(session: Session, selection: Selection) -> str:
    """Return the folder to propose for a selected group, relative to the library's root.

    That is the group's folder if it has one, and otherwise the group's name below the nearest
    folder above it. The result is empty if the selection is not a group.
    """
    if not selection.group or not (lineage := selection.group.node.path_from_root()):
        return ""
    enclosing = next((node.folder for node in reversed(lineage) if node.folder), "")
    name = "" if lineage[-1].folder else lineage[-1].name.replace("/", "-")
    return f"{enclosing}/{name}".removeprefix(session.library.root).strip("/")


async def confirm(session: Session, selection: Selection) -> None:
    """Confirm the selected tracks that were filed on a suggestion, so the model learns them."""
    count = await session.write(filing.confirm, session.library, await session.tracks(selection))
    nothing = "Only tracks that were filed on a suggestion (◐) need confirming"
    session.say(f"Confirmed {counted(count, 'track')}" if count else nothing)


async def undo(session: Session) -> None:
    """Undo the most recent filing or lesson."""
    report(session, await session.write(undoing.undo, session.library))
