"""Making lists, and taking them to other players."""

import re
from dataclasses import dataclass

from ...library import TunetreeError
from ...library.browse import browsing, query_language
from ...library.exchange import exports, players, playlists
from ...library.typed_paths import typed_path
from ...library.wording import counted
from .. import styled
from ..dialogs import Menu, Prompt
from ..session import Selection, Session


@dataclass(frozen=True)
class Search(Selection):
    """All that a search finds, in the order that is on screen. Its name is the query."""

    order: browsing.Order = "artist"
    descending: bool = False


async def _looked_up(session: Session, selection: Selection) -> Selection:
    """Run a search again, strictly, as the list on screen may pass over a term or lag behind."""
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
    selection = await _looked_up(session, selection)
    name = re.sub(r"[\W_]+", " ", selection.name)[:60].strip() or "playlist"
    typed = await session.ask(Prompt(f"Save {selection.name} as…", f"~/{name}.m3u8"))
    if typed is None:
        return
    target = typed_path(typed).absolute()
    choices = {"Cancel": "", "Replace it": styled.homely(str(target))}
    if target.exists() and await session.ask(Menu("That file exists", choices)) != "Replace it":
        return
    tracks = [track for track in await session.tracks(selection) if track.state != "missing"]
    await session.aside(playlists.write, tracks, target)
    session.say(f"Wrote {counted(len(tracks), 'track')} to {styled.homely(str(target))}")


async def send_to_mpd(session: Session, selection: Selection) -> None:
    ids = await session.ids(await _looked_up(session, selection))
    added = await session.aside(players.send_to_mpd, session.library, ids)
    unknown = f"; it does not know {len(ids) - added:,} more (run `mpc update`)"
    session.say(f"Added {counted(added, 'track')} to MPD's queue{unknown * (added < len(ids))}")


async def export(session: Session, view: str) -> None:
    if not (format := await session.ask(Menu(f"Export the {view} view as…", exports.FORMATS))):
        return
    default = f"~/tunetree-{view}" + {"rekordbox": ".xml", "links": "-links"}.get(format, "")
    if not (typed := await session.ask(Prompt("Export to…", default))):
        return
    target = typed_path(typed)
    choices = {"Once": "", "Keep it current": "it is written again whenever the view changes"}
    if not (how := await session.ask(Menu("How often?", choices))):
        return
    session.say("Exporting…")
    count = await session.aside(
        exports.export, session.library, format, target, view=view, keep=how != "Once"
    )
    session.say(f"Exported {counted(count, 'track')} to {typed}")
