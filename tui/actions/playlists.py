"""Actions that make a list from the selected tracks: similar tracks, or a playlist."""

import re
from dataclasses import replace

from ...conventions.spelling import capitalised
from ...library import TunetreeError
from ...library.browse import query_language
from ...library.exchange import dj_sets, playlists
from ..dialogs import Menu, Prompt
from ..pages.dj_set import DjSetPage, SetDraft
from ..pages.playlist import PlaylistPage
from ..pages.similar import SimilarPage
from ..session import Selection, Session

MAX_SEEDS = 200  # this many tracks represent a group well enough to compare others with it
_LIKE, _FROM, _DJ, _PATH = "Like this", "From these", "DJ set", "Smooth path"
_LAST_SET = "Back to the DJ set"
_PATH_HINT = "For a smooth path from one track to another, mark both with v."
_LENGTH_AND_QUERY = re.compile(r"([1-9]\d{0,3})\s*(m|mins?|minutes?)?(?:\s+(.*))?", re.IGNORECASE)


async def similar(session: Session, selection: Selection) -> None:
    """Open a page of the tracks that are most similar to the selection."""
    await session.require_model()
    seeds = await session.seeds(await session.ids(selection), MAX_SEEDS)
    session.open(SimilarPage(session, selection.name, seeds))


async def playlist(session: Session, selection: Selection) -> None:
    """Ask for a kind of playlist and a length, make it from the selection and open its page."""
    await session.require_model()
    library, ids = session.library, list(await session.ids(selection))
    kinds = {_LIKE: "other tracks that sound like it", _DJ: "tempos and keys that mix"}
    if len(ids) == 2:
        kinds[_PATH] = "from the first to the second"
    elif len(ids) > 2:
        kinds = {_FROM: "a varied choice of its own tracks"} | kinds
    if session.dj_set:
        kinds[_LAST_SET] = session.dj_set.name
    about = _PATH_HINT if len(ids) == 1 else ""
    kind = await session.ask(Menu(f"A playlist from {selection.name}", kinds, about))
    if kind == _LAST_SET and session.dj_set:
        session.open(DjSetPage(session, session.dj_set))
        return
    if kind is None or (choice := await _ask_length(session)) is None:
        return
    seeds = await session.seeds(ids, MAX_SEEDS)
    if kind == _FROM or (kind == _DJ and len(ids) > 2):
        choice, seeds = replace(choice, among=ids), []
    if kind == _DJ:
        maker = await session.compute(dj_sets.SetMaker, library, choice, seeds)
        session.dj_set = SetDraft(selection.name, maker, await session.compute(maker.make))
        session.open(DjSetPage(session, session.dj_set))
        if remark := dj_sets.early_end(choice, session.dj_set.current.tracks):
            session.say(capitalised(remark))
        return
    if kind == _PATH:
        first, last = await session.tracks(selection)
        tracks = await session.compute(playlists.path, library, choice, first, last)
    else:
        tracks = await session.compute(playlists.like, library, choice, seeds)
    session.open(PlaylistPage(session, f"{kind}: {selection.name}", tracks))


async def _ask_length(session: Session) -> playlists.PlaylistOptions | None:
    """Ask for a number of tracks or minutes and an optional query. Return None if cancelled."""
    about = "A number of tracks, or minutes as in 60m. A query may follow: 60m bpm:120..128"
    prompt = Prompt("How long?", str(playlists.DEFAULT_COUNT), about, check=_parse_length)
    typed = await session.ask(prompt)
    return None if typed is None else replace(_parse_length(typed), view=session.view)


def _parse_length(typed: str) -> playlists.PlaylistOptions:
    if not (match := _LENGTH_AND_QUERY.fullmatch(typed)):
        raise TunetreeError(f"`{typed}` is no length; give tracks as 25, or minutes as 60m")
    number, query = int(match[1]), match[3] or ""
    count, minutes = (None, number) if match[2] else (number, None)
    query_language.require_exact(query)
    return playlists.PlaylistOptions(count, minutes, query)
