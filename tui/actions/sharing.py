"""Making lists, and taking them to other players."""

import re
from dataclasses import dataclass, replace

from ...library import TunetreeError
from ...library.browse import browsing, query_language
from ...library.exchange import exports, players, playlists
from ...library.typed_paths import typed_path
from ...library.wording import counted
from .. import styled
from ..dialogs import Menu, Prompt
from ..pages.lists import PlaylistPage, SimilarPage
from ..session import Selection, Session

MAX_SEEDS = 200  # a group is represented well enough by so many of its tracks
_LIKE, _FROM, _DJ, _PATH = "Like this", "From these", "DJ set", "Smooth path"
_LENGTH = re.compile(r"([1-9]\d{0,3})\s*(m[a-z]*)?(?:\s+(.*))?", re.IGNORECASE)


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


def _spread(ids: list[int]) -> Selection:
    return Selection("", ids[:: len(ids) // MAX_SEEDS + 1])


async def similar(session: Session, selection: Selection) -> None:
    await session.require_model()
    seeds = await session.described(_spread(list(await session.ids(selection))))
    session.open(SimilarPage(session, selection.name, seeds))


async def playlist(session: Session, selection: Selection) -> None:
    await session.require_model()
    library, ids = session.library, list(await session.ids(selection))
    kinds = {_LIKE: "other tracks that sound like it", _DJ: "close tempos and compatible keys"}
    if len(ids) == 2:
        kinds[_PATH] = "from the first to the second"
    elif len(ids) > 2:
        kinds = {_FROM: "a varied choice of its own tracks"} | kinds
    about = "For a smooth path from one track to another, mark both with v." * (len(ids) == 1)
    kind = await session.ask(Menu(f"A playlist from {selection.name}", kinds, about))
    if kind is None or (choice := await _ask_length(session)) is None:
        return
    seeds = await session.described(_spread(ids))
    if kind == _FROM or (kind == _DJ and len(ids) > 2):
        choice, seeds = replace(choice, among=ids), []
    if kind == _PATH:
        first, last = await session.tracks(selection)
        tracks = await session.think(playlists.path, library, choice, first, last)
    else:
        make = playlists.dj_set if kind == _DJ else playlists.like
        tracks = await session.think(make, library, choice, seeds)
    session.open(PlaylistPage(session, f"{kind}: {selection.name}", tracks))


async def _ask_length(session: Session) -> playlists.Choice | None:
    about = "A number of tracks, or minutes as in 60m. A query may follow: 60m bpm:120..128"
    typed = await session.ask(Prompt("How long?", str(playlists.DEFAULT_COUNT), about))
    if typed is None:
        return None
    if not (match := _LENGTH.fullmatch(typed)):
        raise TunetreeError(f"`{typed}` is no length; give tracks as 25, or minutes as 60m")
    number, query = int(match[1]), match[3] or ""
    count, minutes = (None, number) if match[2] else (number, None)
    return playlists.Choice(count, minutes, query, view=session.view)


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
