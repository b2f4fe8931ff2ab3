"""Commands that take results to other players."""

from dataclasses import asdict
from pathlib import Path

import click

from ..library import Library, Track
from ..library.browse import browsing, query_language
from ..library.exchange import exports, players, playlists
from ..library.wording import clock, counted
from .options import COUNT, FILE, MINUTES, PATH, SEED, Command, Group, library, query_of, view_name
from .output import emit, note, table, tell, track_json, track_table


@click.command(
    cls=Command,
    views=True,
    examples=[
        "playlist --like 42 57 -n 30 -o evening.m3u8",
        "playlist --path 42 108 --minutes 60 -o journey.m3u8",
        "playlist --dj --bpm 120..128 --group Dance -o set.m3u8",
        "playlist --forgotten --mpd",
    ],
)
@click.argument("more", metavar="[TRACK]...", nargs=-1, type=PATH)
@click.option("--like", multiple=True, type=PATH, metavar="TRACK...", help="Tracks like these.")
@click.option("--unlike", multiple=True, type=PATH, metavar="TRACK", help="And unlike this one.")
@click.option("--path", "ends", nargs=2, type=PATH, metavar="A B", help="A smooth way from A to B.")
@click.option("--extend", type=FILE, metavar="FILE", help="A playlist, followed by more like it.")
@click.option("--dj", is_flag=True, help="Close tempos and compatible keys from track to track.")
@click.option("--forgotten", is_flag=True, help="Long unplayed, and like what you play now.")
@click.option("--group", metavar="GROUP", help="Take only from this group.")
@click.option("--query", metavar="QUERY", help="Take only what this finds.")
@click.option("--bpm", metavar="LOW..HIGH", help="Take only these tempos.")
@click.option("--everything", is_flag=True, help="Allow speech, and files over 20 minutes.")
@click.option("-n", "count", type=COUNT, metavar="N", help="At most N tracks; 25 by default.")
@click.option("--minutes", type=MINUTES, metavar="M", help="At most so long.")
@click.option("--seed", type=SEED, metavar="N", help="Fix the chance, which changes daily.")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write an M3U8 file.")
@click.option("--relative", is_flag=True, help="With paths relative to that file.")
@click.option("--mpd", "to_mpd", is_flag=True, help="Add it to MPD's queue.")
def playlist(
    more: tuple[str, ...],
    like: tuple[str, ...],
    unlike: tuple[str, ...],
    ends: tuple[str, str] | None,
    extend: Path | None,
    dj: bool,
    forgotten: bool,
    group: str | None,
    query: str | None,
    bpm: str | None,
    everything: bool,
    count: int | None,
    minutes: float | None,
    seed: int | None,
    output: Path | None,
    relative: bool,
    to_mpd: bool,
) -> None:
    """Make a playlist under your own metric."""
    if sum(map(bool, (ends, forgotten, dj or like or more or extend))) > 1:
        raise click.UsageError("--path and --forgotten go with no other kind of playlist")
    tempo = None if bpm is None else f'bpm:"{bpm}"'
    if tempo and query_language.faults(tempo):
        raise click.UsageError(f"--bpm takes a range such as 120..128, not {bpm!r}")
    query = query_of([part for part in (tempo, query) if part is not None])
    opened = library()
    among = None if group is None else browsing.in_group(opened, view_name(), group)
    choice = playlists.Choice(count, minutes, query, among, everything, view_name(), seed)
    seeds, shunned = ([opened.track(name) for name in names] for names in (like + more, unlike))
    opening = playlists.tracks_of(opened, extend) if extend else []
    reasons: dict[Track, str] = {}
    if forgotten:
        reasons = dict(playlists.forgotten(opened, choice))
        tracks = list(reasons)
    elif ends:
        tracks = playlists.path(opened, choice, *map(opened.track, ends))
    else:
        make = playlists.dj_set if dj else playlists.like
        tracks = make(opened, choice, seeds + opening, shunned)
    if output:
        playlists.write(tracks, output, relative=relative, after=extend)
        note(f"wrote {_size(tracks)}{' more' if extend else ''} to {output}")
    if to_mpd:
        note(_queued(opened, [track.id for track in tracks]))
    rows = [(track.label, reason) for track, reason in reasons.items()]
    emit(
        [track_json(track) | {"reason": reasons.get(track)} for track in tracks],
        lambda: table(("track", "why"), rows) if rows else track_table(opened, tracks),
    )


def _size(tracks: list[Track]) -> str:
    return f"{counted(len(tracks), 'track')} ({clock(sum(t.duration or 0 for t in tracks))})"


def _queued(opened: Library, tracks: list[int]) -> str:
    added = players.send_to_mpd(opened, tracks)
    unknown = f"; it does not know {len(tracks) - added:,} more (run `mpc update`)"
    return f"added {counted(added, 'track')} to MPD's queue{unknown if added < len(tracks) else ''}"


@click.command(
    cls=Command,
    views=True,
    examples=["mpd 42 57", "mpd --group 'Bar jazz'", "mpd --playlist party.m3u8"],
)
@click.argument("tracks", metavar="[TRACK]...", nargs=-1, type=PATH)
@click.option("--group", metavar="GROUP", help="Add a whole group.")
@click.option("--query", metavar="QUERY", help="Add what this finds.")
@click.option("--playlist", "file", type=FILE, metavar="FILE", help="Add an M3U playlist.")
def mpd(tracks: tuple[str, ...], group: str | None, query: str | None, file: Path | None) -> None:
    """Add tracks to the end of MPD's queue."""
    if not (tracks or group or query or file):
        raise click.UsageError("give tracks, --group, --query or --playlist")
    opened = library()
    ids = [opened.track(name).id for name in tracks]
    ids += browsing.in_group(opened, view_name(), group) if group else []
    ids += [] if query is None else browsing.find(opened, query_of(["-is:missing", query]))
    ids += [track.id for track in playlists.tracks_of(opened, file)] if file else []
    tell(_queued(opened, ids))


@click.group(
    cls=Group,
    views=True,
    examples=["export m3u -o ~/Playlists --keep", "export rekordbox --view mood -o crates.xml"],
)
def export() -> None:
    """Write a whole view for other programs."""


def _add_format(name: str, description: str) -> None:
    @export.command(
        name, views=True, help=f"Write {description}.", examples=[f"export {name} -o PATH"]
    )
    @click.option("-o", "--output", type=FILE, required=True, metavar="PATH", help="Where to.")
    @click.option("--relative", is_flag=True, hidden=name != "m3u", help="Use relative paths.")
    @click.option("--keep", is_flag=True, help="Have the daemon keep it current.")
    def write(output: Path, relative: bool, keep: bool) -> None:
        count = exports.export(
            library(), name, output, view=view_name(), relative=relative, keep=keep
        )
        tell(f"exported {counted(count, 'track')} to {output}", tracks=count)


for _name, _description in exports.FORMATS.items():
    _add_format(_name, _description)


@export.command("list", examples=["export list"])
def list_kept() -> None:
    """List the exports that the daemon keeps current."""
    kept = exports.kept(library())
    emit(
        list(map(asdict, kept)),
        lambda: table(("format", "view", "path"), ((k.format, k.view, k.target) for k in kept)),
    )


@export.command(examples=["export stop ~/Playlists"])
@click.argument("path", type=FILE)
def stop(path: Path) -> None:
    """Stop keeping an export current. Its files stay."""
    exports.stop_keeping(library(), path)
    tell(f"{path} is no longer kept current")
