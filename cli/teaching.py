"""Commands that give, list and retract lessons, and that import other evidence."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from ..library import Library, Track
from ..library.browse import browsing
from ..library.browse.query_language import MOODS
from ..library.exchange import imports
from ..library.organise import lessons as taught
from ..library.organise import teaching
from ..library.wording import counted
from .options import FILE, ID, PATH, SEED, Command, Group, library, query_of, view_name
from .output import emit, note, tell, timestamp


def _lesson_json(opened: Library, lesson: taught.Lesson) -> dict[str, object]:
    paths = opened.paths(lesson.tracks)
    return {
        "id": lesson.id,
        "kind": lesson.kind,
        "source": lesson.given_by,
        "view": lesson.view,
        "at": timestamp(lesson.at),
        "tracks": [paths[track] for track in lesson.tracks],
        "from": lesson.origin,
        "to": lesson.destination,
        "subject": lesson.subject,
        "overruled": lesson.overruled,
        "effect": lesson.effect,
    }


def _lesson_lines(opened: Library, lesson: taught.Lesson) -> Iterator[str]:
    when = f"{datetime.fromtimestamp(lesson.at):%Y-%m-%d %H:%M}"
    view = "" if lesson.view in ("learned", "mood") else f" (in {lesson.view})"
    yield f"{lesson.id:>4}  {when}  {taught.describe(opened, lesson)}{view}"
    yield f"      {lesson.effect}"


def _report(opened: Library, lesson: taught.Lesson) -> None:
    emit(_lesson_json(opened, lesson), lambda: _lesson_lines(opened, lesson))


def _track_or_query(opened: Library, text: str) -> list[Track]:
    if opened.find(text) or text.isdigit() or text.startswith(("/", "./", "../", "~")):
        return [opened.track(text)]
    return opened.tracks(browsing.find(opened, query_of([text])))


@click.group(
    cls=Group,
    views=True,
    invoke_without_command=True,
    examples=[
        "teach closer 12 31 7",
        "teach place 'artist:\"daft punk\"' Dance/House",
        "teach --from lessons.csv",
    ],
)
@click.option("--from", "source", type=FILE, metavar="FILE", help="Read lessons from a CSV file.")
@click.pass_context
def teach(context: click.Context, source: Path | None) -> None:
    """Give a lesson without moving any file."""
    if (source is None) == (context.invoked_subcommand is None):
        raise click.UsageError("give either a kind of lesson or --from FILE")
    if source:
        added, given = teaching.teach_from(library(), source, view_name())
        tell(f"added {added:,} of {counted(given, 'lesson')}", added=added, lessons=given)


def _answer(kind: teaching.Kind, names: tuple[str, ...]) -> None:
    opened = library()
    _report(opened, teaching.answer(opened, kind, list(map(opened.track, names)), view_name()))


@teach.command(views=True, examples=["teach closer 12 31 7"])
@click.argument("tracks", metavar="A B C", nargs=3, type=PATH)
def closer(tracks: tuple[str, ...]) -> None:
    """A is closer to B than to C."""
    _answer("closer", tracks)


@teach.command(views=True, examples=["teach together 12 31"])
@click.argument("tracks", metavar="A B", nargs=2, type=PATH)
def together(tracks: tuple[str, ...]) -> None:
    """A and B belong in one group."""
    _answer("together", tracks)


@teach.command(views=True, examples=["teach apart 12 7"])
@click.argument("tracks", metavar="A B", nargs=2, type=PATH)
def apart(tracks: tuple[str, ...]) -> None:
    """A and B belong in different groups."""
    _answer("apart", tracks)


@teach.command(views=True, examples=["teach place 12 Dance/80s", "teach place style:jazz Lounge"])
@click.argument("track", type=PATH)
@click.argument("group")
def place(track: str, group: str) -> None:
    """Put a track, or all that a query finds, in a group, which is made if need be."""
    opened = library()
    _report(opened, teaching.place(opened, _track_or_query(opened, track), group, view_name()))


@teach.command(views=True, examples=["teach rename 'Calm piano' Sundays"])
@click.argument("group")
@click.argument("name")
def rename(group: str, name: str) -> None:
    """Give a group a name that stays."""
    opened = library()
    _report(opened, teaching.rename(opened, group, name, view_name()))


@teach.command(examples=["teach mood 12 calm"])
@click.argument("track", type=PATH)
@click.argument("name", type=click.Choice(MOODS, case_sensitive=False))
def mood(track: str, name: str) -> None:
    """Correct a track's mood. Similar tracks follow."""
    opened = library()
    _report(opened, teaching.correct_mood(opened, [opened.track(track)], name))


@teach.command(views=True, examples=["teach feedback 12 31 more", "teach feedback 12 7 less"])
@click.argument("tracks", metavar="A B", nargs=2, type=PATH)
@click.argument("verdict", type=click.Choice(["more", "less"]))
def feedback(tracks: tuple[str, ...], verdict: str) -> None:
    """The tracks similar to A should be more, or less, like B."""
    opened = library()
    seed, other = map(opened.track, tracks)
    _report(
        opened, teaching.feedback(opened, seed, other, more=verdict == "more", view=view_name())
    )


@click.command(cls=Command, views=True, examples=["questions -n 3"])
@click.option(
    "-n",
    "count",
    type=click.IntRange(1, 1000),
    default=5,
    metavar="N",
    show_default=True,
    help="How many.",
)
@click.option("--seed", type=SEED, default=0, metavar="N", help="Draw other questions.")
def questions(count: int, seed: int) -> None:
    """List the questions whose answers would teach most."""
    triples = teaching.questions(library(), count, view=view_name(), seed=seed)

    def lines() -> Iterator[str]:
        for triple in triples:
            yield "Which two belong together?"
            yield from (f"{track.id:>7}  {track.label}" for track in triple)
        yield "Answer with `tunetree teach closer A B C`, where C is the odd one out."

    emit([[track.path for track in triple] for triple in triples], lines)


@click.command(cls=Command, examples=["lessons"])
def lessons() -> None:
    """List the lessons in force, and what each did."""
    opened = library()
    with opened.snapshot():
        found = taught.in_force(opened)
        emit(
            (_lesson_json(opened, lesson) for lesson in found),
            lambda: (line for lesson in found for line in _lesson_lines(opened, lesson)),
        )
    if not found:
        note("no lessons yet: move a file between your folders, or see `tunetree teach --help`")


@click.command(cls=Command, examples=["forget 3 4"])
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=ID)
def forget(ids: tuple[int, ...]) -> None:
    """Retract lessons. No file moves."""
    tell(f"forgot {counted(len(taught.forget(library(), ids)), 'lesson')}")


@click.group(
    "import", cls=Group, examples=["import plays scrobbles.csv", "import playlist party.m3u"]
)
def import_evidence() -> None:
    """Read listening history, similar artists or a playlist."""


def _report_import(result: imports.Imported) -> None:
    for what, line in result.unmatched.items():
        note(f"not in the library: {what} (line {line})")
    message = f"{result.matched:,} of {counted(result.rows, 'row')} matched; {result.new:,} new"
    tell(message, **asdict(result) | {"unmatched": list(result.unmatched)})


@import_evidence.command(examples=["import plays scrobbles.csv", "import plays listens.zip"])
@click.argument("file", type=FILE)
@click.option(
    "--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024."
)
def plays(file: Path, day_first: bool | None) -> None:
    """Read plays from a CSV file, or from a Last.fm or ListenBrainz export."""
    _report_import(imports.plays(library(), file, day_first=day_first))


@import_evidence.command(examples=["import artists similar.csv"])
@click.argument("file", type=FILE)
def artists(file: Path) -> None:
    """Read which artists are alike, from the CSV columns `artist` and `similar`."""
    _report_import(imports.artists(library(), file))


@import_evidence.command(examples=["import playlist party.m3u"])
@click.argument("file", type=FILE)
def playlist(file: Path) -> None:
    """Read an M3U playlist, whose tracks then attract each other."""
    _report_import(imports.playlist(library(), file))
