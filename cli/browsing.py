"""Commands that show the library."""

from collections.abc import Iterator, Sequence
from typing import get_args

import click

from ..library import Library, Track, engine_requests
from ..library.browse import browsing, similarity
from ..library.browse.hierarchies import Node, with_members
from ..library.wording import camelot, clock, counted
from .options import COUNT, PATH, Command, library, search_of, view_name
from .output import emit, short, table, track_json, track_table


@click.command(
    cls=Command,
    examples=["tracks miles davis", "tracks mood:calm bpm:120..128 key:8A", "tracks is:failed"],
)
@click.argument("query", nargs=-1)
@click.option(
    "--sort", type=click.Choice(get_args(browsing.Order)), default="artist", help="The order."
)
@click.option("--reverse", is_flag=True, help="Sort the other way.")
def tracks(query: tuple[str, ...], sort: browsing.Order, reverse: bool) -> None:
    """List the tracks, or search them.

    A query is words and fields, all of which must match: artist:, album:, title:, path:, genre:,
    style:, mood:, key:, bpm:, year:, minutes:, plays:, valence:, arousal: and is:.
    """
    opened = library()
    found = opened.tracks(browsing.find(opened, search_of(query), order=sort, descending=reverse))
    emit(map(track_json, found), lambda: track_table(opened, found))


@click.command(cls=Command, examples=["show 42", "show 'Bar jazz/So What.flac'"])
@click.argument("track", type=PATH)
def show(track: str) -> None:
    """Show one track, and its place in every view."""
    opened = library()
    found = opened.track(track)
    places, why = browsing.group_paths(opened, found.id), browsing.why(opened, found)
    mood = found.mood
    rows = {
        "title": found.title,
        "artist": found.artist,
        "album": found.album,
        "path": found.path,
        "id": found.id,
        "length": clock(found.duration),
        "tempo": found.bpm and f"{found.bpm:.1f} BPM",
        "key": found.key and f"{found.key} ({camelot(found.key)})",
        "mood": mood and f"{mood.name} (valence {mood.valence:+.2f}, arousal {mood.arousal:+.2f})",
        "style": ", ".join(found.words),
        "plays": found.plays,
        **{f"in {view}": " › ".join(names) for view, names in places.items()},
        "why": why,
    }
    value = track_json(found) | {"places": places, "why": why}
    emit(value, lambda: table(("", ""), (row for row in rows.items() if row[1])))


@click.command(
    cls=Command, views=True, examples=["tree", "tree --view mood --tracks", "tree --depth 1"]
)
@click.option("--tracks", "listed", is_flag=True, help="List the tracks too.")
@click.option("--depth", type=COUNT, default=1000, metavar="N", help="Show only so many levels.")
def tree(listed: bool, depth: int) -> None:
    """Print a view. A name that ends in / is one of your folders."""
    opened = library()
    name = engine_requests.settled_view(opened, view_name()).name
    with opened.snapshot():
        found, members = with_members(opened, name)
        paths = opened.paths(track for own in members.values() for track in own)

    def as_json(node: Node) -> dict[str, object]:
        return {
            "id": node.id,
            "name": node.name,
            "folder": node.folder,
            "prototype": paths.get(node.prototype or 0),
            "children": list(map(as_json, node.children)),
            "tracks": [paths[track] for track in members[node.id]],
        }

    def lines(node: Node, levels: int) -> Iterator[str]:
        yield f"{node.name}{'/' if node.folder else ''} ({node.size:,})"
        branches = [list(lines(child, levels - 1)) for child in node.children if levels]
        branches += [[track.label] for track in opened.tracks(members[node.id] if listed else ())]
        for branch in branches:
            first, rest = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
            yield from (f"{rest if i else first}{line}" for i, line in enumerate(branch))

    emit(as_json(found.root), lambda: lines(found.root, depth))


@click.command(
    cls=Command,
    views=True,
    examples=["similar 42", "similar 42 57 --unlike 8 -n 5", "similar --each --json"],
)
@click.argument("seeds", metavar="TRACK...", nargs=-1, type=PATH)
@click.option("--unlike", multiple=True, metavar="TRACK", help="Steer away from this track.")
@click.option("--each", is_flag=True, help="List the neighbours of every track.")
@click.option(
    "-n", "count", type=COUNT, default=10, metavar="N", show_default=True, help="How many."
)
def similar(seeds: tuple[str, ...], unlike: tuple[str, ...], each: bool, count: int) -> None:
    """List the tracks that are most like others, nearest first."""
    if each == bool(seeds) or (each and unlike):
        raise click.UsageError("give either tracks or --each")
    opened = library()
    if each:
        near = similarity.similar_to_each(opened, count, view_name())
        emit(
            near,
            lambda: (
                line for path, own in near.items() for line in (path, *(f"  {p}" for p in own))
            ),
        )
        return
    like, shunned = ([opened.track(name) for name in names] for names in (seeds, unlike))
    found = similarity.similar(opened, like, shunned, count=count, view=view_name())
    emit(
        [track_json(track) | {"similarity": round(score, 4)} for track, score in found],
        lambda: _scored(opened, found),
    )


def _scored(opened: Library, found: Sequence[tuple[Track, float]]) -> Iterator[str]:
    scores = ["like", *(f"{score:.2f}" for _, score in found)]
    lines = track_table(opened, (track for track, _ in found))
    return (f"{score:>5}  {line}" for score, line in zip(scores, lines, strict=False))


@click.command(cls=Command, examples=["duplicates"])
def duplicates() -> None:
    """List the files that are the same recording, best copy first."""
    opened = library()
    sets, relative = similarity.duplicates(opened), short(opened)

    def lines() -> Iterator[str]:
        for copies in sets:
            for copy in copies:
                quality = "lossless" if copy.lossless else f"{(copy.bitrate or 0) // 1000} kbit/s"
                yield f"{quality:>10}  {relative(copy.path)}"
            yield ""
        yield f"{counted(len(sets), 'recording')} with more than one file"

    emit([[copy.path for copy in copies] for copies in sets], lines)
