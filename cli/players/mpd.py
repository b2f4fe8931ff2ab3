"""The command `tunetree mpd`."""

import sys
import threading
from pathlib import Path

import click

from ...library import Library, TunetreeError
from ...library.browse import browsing
from ...library.exchange import playlists
from ..options import FILE, PATH, Command, open_given_library, view_name
from ..output import print_message
from ..progress_line import progress_line
from ..query_arguments import exact_query


def queue_in_mpd(library: Library, tracks: list[int], **options: bool) -> str:
    """Add tracks to MPD's queue, and return a line that says how many it accepted."""
    from ...library.exchange.mpd import QueueOptions, send_to_mpd

    return send_to_mpd(library, tracks, QueueOptions(**options))


@click.command(
    cls=Command,
    views=True,
    examples=[
        "mpd 42 57 --next",
        "mpd --group 'Bar jazz' --replace --play",
        "mpd --playlist party.m3u8",
        "mpd --follow",
    ],
)
@click.argument("tracks", metavar="[TRACK]...", nargs=-1, type=PATH)
@click.option("--group", metavar="GROUP", help="Add a whole group.")
@click.option("--query", metavar="QUERY", help="Add what this finds.")
@click.option("--playlist", "file", type=FILE, metavar="FILE", help="Add an M3U playlist.")
@click.option("--replace", is_flag=True, help="In place of what is in the queue.")
@click.option("--next", is_flag=True, help="After the current song, and not at the end.")
@click.option("--play", is_flag=True, help="Start to play the first one.")
@click.option(
    "--follow",
    is_flag=True,
    help="Keep the queue filled from a radio on what you give, or on the current song.",
)
def mpd(
    tracks: tuple[str, ...],
    group: str | None,
    query: str | None,
    file: Path | None,
    follow: bool,
    **options: bool,
) -> None:
    """Add tracks to MPD's queue, or keep it filled."""
    if not (tracks or group or query or file or follow):
        raise click.UsageError("give tracks, --group, --query, --playlist or --follow")
    if options["replace"] and options["next"]:
        raise click.UsageError("give only one of --replace and --next")
    library = open_given_library()
    named = [_present_track(library, name) for name in tracks]
    found = browsing.in_group(library, view_name(), group) if group else []
    if query is not None:
        found += browsing.find(library, exact_query([query]), only="-is:missing")
    listed = [track.id for track in playlists.tracks_of(library, file)] if file else []
    if not follow:
        print_message(queue_in_mpd(library, [*named, *found, *listed], **options))
    elif (group or query) and not found:
        raise TunetreeError("that finds no track to start a radio from; widen the query")
    else:
        _follow(library, [*named, *listed], found, **options)


def _present_track(library: Library, name: str) -> int:
    track = library.track(name)
    if track.state == "missing":
        raise TunetreeError(f"{track.path} is missing; bring it back, or choose another track")
    return track.id


def _follow(library: Library, opening: list[int], seeds: list[int], **options: bool) -> None:
    from ...library.exchange import mpd_radio
    from ...library.exchange.mpd import QueueOptions

    def announce() -> None:
        progress_line.stop()
        print_message("keeping MPD's queue filled; Ctrl-C stops")
        sys.stdout.flush()

    mpd_radio.follow(
        library,
        opening=opening,
        seeds=seeds,
        options=QueueOptions(**options),
        view=view_name(),
        on_started=announce,
        stop=threading.Event(),
    )
