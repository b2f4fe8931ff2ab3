"""Actions that play tracks through mpv."""

from collections.abc import Sequence
from pathlib import Path

from ...library import TunetreeError
from ...library.exchange import players
from ..session import Selection, Session
from ..widgets.track_table import MAX_QUEUE

MIN_REMAINING_S = 15.0  # a highlight starts early enough to leave this much to hear


async def play(session: Session, selection: Selection) -> None:
    """Play the selection: a single track from its most typical part, several from the start."""
    ids = await session.ids(selection)
    await _play(session, [*ids[:MAX_QUEUE], *selection.following], from_highlight=len(ids) == 1)


async def play_from_start(session: Session, selection: Selection) -> None:
    ids = await session.ids(selection)
    await _play(session, [*ids[:MAX_QUEUE], *selection.following], from_highlight=False)


async def preview(session: Session, selection: Selection) -> None:
    """Play the selected tracks, starting at the most typical part of the first."""
    await _play(session, selection.ids[:MAX_QUEUE], from_highlight=True)


async def _play(session: Session, ids: Sequence[int], *, from_highlight: bool) -> None:
    tracks = await session.read(session.library.tracks, ids)
    present = [track for track in tracks if track.state != "missing"]
    if not present or (from_highlight and present[0] is not tracks[0]):
        raise TunetreeError("there is no file to play; press S to see what is missing")
    session.queue = {Path(track.path): track for track in present}
    latest_start = max(0.0, (present[0].duration or 0.0) - MIN_REMAINING_S)
    start = min(present[0].highlight, latest_start) if from_highlight else 0.0
    session.player.play(list(session.queue), start, players.image_parts(present))
