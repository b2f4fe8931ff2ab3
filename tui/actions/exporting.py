"""Actions that take tracks to other players: saving M3U8, queueing in MPD and exporting a view."""

import os
import re
from pathlib import Path

from ...conventions.spelling import capitalised
from ...library import TunetreeError
from ...library.browse import browsing, query_language
from ...library.exchange import exports, mpd, saved_playlists
from ...library.exchange.exports import ExportOptions
from ...library.exchange.group_playlists import search_key
from ...library.typed_paths import typed_path
from ...library.wording import counted
from .. import styled
from ..dialogs import Menu, Prompt
from ..session import Search, Selection, Session
from . import export_options

_KEEP, _OPTIONS = "Keep it current", "Options…"


async def _resolve_search(session: Session, selection: Selection) -> Selection:
    """Turn a `Search` into the tracks that it finds. Return any other selection unchanged.

    The list on screen ignores terms that it cannot parse and may lag behind the typing, so the
    query is run again here, and such a term is an error.
    """
    if not isinstance(selection, Search):
        return selection
    query = query_language.require_exact(selection.name)
    ids = await session.read(
        browsing.find,
        session.library,
        query,
        order=selection.order,
        descending=selection.descending,
    )
    if not ids:
        raise TunetreeError(f"nothing matches `{query}`; change the search")
    return Selection(query, ids)


async def save(session: Session, selection: Selection) -> None:
    """Ask for a file name, and write the selection there as an M3U8 playlist."""
    selection = await _resolve_search(session, selection)
    name = _as_file_name(selection.name) or "playlist"
    prompt = Prompt(f"Save {selection.name} as…", f"~/{name}.m3u8", check=_playlist_path)
    if (typed := await session.ask(prompt)) is None:
        return
    target = _playlist_path(typed)
    choices = {"Cancel": "", "Replace it": styled.abbreviate_home(str(target))}
    if target.exists() and await session.ask(Menu("That file exists", choices)) != "Replace it":
        return
    tracks = [track for track in await session.tracks(selection) if track.state != "missing"]
    await session.external_io(saved_playlists.save, session.library, tracks, target)
    session.say(f"Wrote {counted(len(tracks), 'track')} to {styled.abbreviate_home(str(target))}")


def _playlist_path(typed: str) -> Path:
    if os.path.isdir(path := typed_path(typed).absolute()):
        raise TunetreeError(f"{typed} is a folder; add a file name that ends in .m3u8")
    return path


async def send_to_mpd(session: Session, selection: Selection) -> None:
    """Add the selection to the end of MPD's queue."""
    ids = await session.ids(await _resolve_search(session, selection))
    message = await session.external_io(mpd.send_to_mpd, session.library, ids)
    session.say(capitalised(message))


async def export(session: Session, view: str, selection: Selection | None) -> None:
    """Ask what to export, in which format, to where and how often, and then export it."""
    if not (format := await session.ask(Menu(f"Export the {view} view as…", exports.FORMATS))):
        return
    if (options := await _ask_scope(session, view, selection)) is None:
        return
    typed = None
    if format != "mpd":
        name = _as_file_name(options.group or options.query or view)
        default = f"~/tunetree-{name}" + {"rekordbox": ".xml", "links": "-links"}.get(format, "")
        if not (typed := await session.ask(Prompt("Export to…", default, check=typed_path))):
            return
    target = typed_path(typed) if typed else None
    while True:
        choices = {
            "Once": "",
            _KEEP: "it is written again whenever the music changes",
            _OPTIONS: export_options.summary(format, options),
        }
        if (choice := await session.ask(Menu("How often?", choices))) != _OPTIONS:
            break
        options = await export_options.ask(session, format, options)
    if choice:
        session.say("Exporting…")
        exported = await session.external_io(
            exports.export, session.library, format, target,
            view=view, options=options, keep=choice == _KEEP,
        )  # fmt: skip
        tracks = counted(exported.tracks, "track")
        session.say(f"Exported {tracks} to {typed or 'MPD'}{exported.omissions}")


async def _ask_scope(
    session: Session, view: str, selection: Selection | None
) -> ExportOptions | None:
    """Offer to export only the group or the search on screen. Return None if cancelled."""
    if isinstance(selection, Search):
        narrowed = ExportOptions(query=query_language.require_exact(selection.name))
        note = "what this search finds, in its groups"
    elif selection and selection.saved:
        narrowed = ExportOptions(group=selection.name, group_key=search_key(selection.saved.id))
        note = "this saved search, as one playlist"
    elif selection and selection.group and selection.group.node.parent:
        tree, node = selection.group
        path = "/".join(group.name for group in node.path_from_root())
        narrowed = ExportOptions(group=path if tree.find(path) is node else str(node.id))
        note = "this group and those below it"
    else:
        return ExportOptions()
    only = f"Only {selection.name}"
    choice = await session.ask(Menu("Export what?", {f"The whole {view} view": "", only: note}))
    return None if choice is None else narrowed if choice == only else ExportOptions()


def _as_file_name(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text)[:60].strip()
