"""Actions that make a list from the selected tracks: similar tracks, or a playlist."""

import re
from dataclasses import replace

from ...library import TunetreeError
from ...library.exchange import playlists
from ..dialogs import Menu, Prompt
from ..pages.playlist import PlaylistPage
from ..pages.similar import SimilarPage
from ..session import Selection, Session

MAX_SEEDS = 200  # a group is represented well enough by so many of its tracks
_LIKE, _FROM, _DJ, _PATH = "Like this", "From these", "DJ set", "Smooth path"
_LENGTH = re.compile(r"([1-9]\d{0,3})\s*(m[a-z]*)?(?:\s+(.*))?", re.IGNORECASE)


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
