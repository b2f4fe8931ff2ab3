"""Times every feature, through the command, the daemon and the browser, on libraries of each size.

python -m benchmarks.speed.scale [SHAPE...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil

from benchmarks.inputs.libraries import Shape, build, environment
from benchmarks.speed import browser
from benchmarks.speed.processes import COMMAND, QUIET, daemon, megabytes, run, seconds, until
from tests.dj_programs import write_mixxx
from tests.mpd_server import Mpd
from tunetree.library import Library, open_library
from tunetree.library.browse import browsing
from tunetree.library.organise import folders
from tunetree.library.status import status
from tunetree.library.suggest import suggesting

SHAPES = {
    "1k": Shape(1_000, folders=20, filed=0.9, lessons=100),
    "10k": Shape(10_000, folders=200, filed=0.9, lessons=1_000),
    "100k": Shape(100_000, folders=2_000, filed=0.9, lessons=10_000),
    "100k flat": Shape(100_000, folders=5, filed=0.1, deep=False),
}
MOVES = 5
CRATE_TRACKS = 100
# MPD goes through a folder for each song in it, so its own scan of a larger inbox takes minutes.
LARGEST_INBOX_FOR_MPD = 20_000

Figures = Iterator[tuple[str, str]]


def _commands(library: Library, scratch: Path) -> Figures:
    """Time each command through the real executable, start-up included."""
    unfiled = browsing.find(library, "is:unfiled")
    a, b, c = unfiled[0], unfiled[len(unfiled) // 2], unfiled[-1]
    word = library.tracks([a])[0].title.split()[0]
    artist = library.tracks([c])[0].artists[0].split()[0]
    # A range of tempos that holds a thousand unfiled tracks, or all of them.
    tempos = sorted(track.bpm for track in library.tracks(unfiled))
    thousand = f"bpm:..{round(tempos[:1000][-1])}"
    for_a_phone = "--flat", "--depth", 2, "--query", "bpm:100..130", "--map", f"{library.root}=/sd"
    quick = {
        "rescan, nothing changed": ["scan"],
        "`status`": ["status"],
        "`tracks WORD`": ["tracks", word, "--json"],
        "`tracks` with `OR`": ["tracks", f"({word} OR {artist}) year:1970..", "--json"],
        "`tracks` with a slip": ["tracks", f"{artist[:2]}x{artist[3:]}", "--json"],
        "`tracks sounds:`": ["tracks", 'sounds:"mellow piano"', "--json"],
        "`rate`": ["rate", a, 4],
        "`show`": ["show", a],
        "`similar`": ["similar", a],
        "`suggest`, 1,000 tracks": ["suggest", thousand, "--json"],
        "`playlist --like`": ["playlist", "--like", a, "-o", scratch / "a.m3u8"],
        "`playlist --path`": ["playlist", "--path", a, b, "-o", scratch / "a.m3u8"],
        "`playlist --dj`": ["playlist", "--dj", "--like", a, "-o", scratch / "a.m3u8"],
        "`playlist --dj --shape`": ["playlist", "--dj", "--shape", "peak", "--minutes", 120],
        "`playlist --forgotten`": ["playlist", "--forgotten", "-o", scratch / "a.m3u8"],
    }
    slow = {
        "`tracks`, all": ["tracks", "--json"],
        "`tree`": ["tree", "--json"],
        "`lessons`": ["lessons", "--json"],
        "`constraints`": ["constraints"],
        "`questions`": ["questions"],
        "`groups -k 8`": ["groups", "-k", 8],
        "`evaluate`": ["evaluate"],
        "`duplicates`": ["duplicates"],
        "`export m3u`": ["export", "m3u", "-o", scratch / "m3u"],
        "`export m3u` for a phone": ["export", "m3u", "-o", scratch / "phone", *for_a_phone],
        "`export links`": ["export", "links", "-o", scratch / "links"],
        "`export rekordbox`": ["export", "rekordbox", "-o", scratch / "crates.xml"],
        "`searches save`": ["searches", "save", "Evening", "mood:calm", "year:..1979"],
        "`searches show`": ["searches", "show", "Evening", "--json"],
        "`backup`": ["backup", scratch / "backup"],
        "`teach closer`": ["teach", "closer", a, b, c],
        "`file`": ["file", b, "--to", folders.taste_folders(library)[0]],
        "`undo`": ["undo"],
    }
    for commands, runs in ((quick, 3), (slow, 1)):
        for name, arguments in commands.items():
            yield name, f"{seconds(*arguments, runs=runs):.2f} s"


def _mpd(library: Library, scratch: Path) -> Figures:
    """Time an export of the groups to a real MPD, and a second one with nothing to change."""
    server = Mpd(scratch)
    (scratch / "playlists").mkdir()
    try:
        server.start(library.root, f'playlist_directory "{scratch}/playlists"', wait_for_scan=until)
        with patch.dict(os.environ, MPD_HOST=server.socket):
            for work in ("`export mpd`", "`export mpd` again, unchanged"):
                yield work, f"{seconds('export', 'mpd', runs=1):.2f} s"
    finally:
        server.stop()


def _crates(library: Library, scratch: Path) -> Figures:
    """Time an import of crates that hold a fifth of the tracks, and its relearning."""
    paths = list(library.paths(browsing.find(library)[::5]).values())
    starts = range(0, len(paths), CRATE_TRACKS)
    crates = {f"Crate {start}": paths[start : start + CRATE_TRACKS] for start in starts}
    database = write_mixxx(scratch / "mixxxdb.sqlite", crates)
    for options in (["--dry-run"], []):
        took = seconds("import", "crates", database, *options, runs=1)
        yield f"`{' '.join(['import crates', *options])}`", f"{took:.2f} s"


def _move(library: Library, track: int, folder: str) -> float:
    """Move a track's file into a folder, and return the seconds until the library shows that."""
    path = library.paths([track])[track]
    os.rename(path, os.path.join(library.absolute(folder), os.path.basename(path)))
    return until(lambda: browsing.group_paths(library, track)["folders"] == folder.split("/"))


def _relearning(process: psutil.Process) -> Figures:
    """Time a full relearning, and measure the peak memory of the daemon's `process` meanwhile."""
    peak = 0.0

    def finished() -> bool:
        nonlocal peak
        peak = max(peak, megabytes(process))
        time.sleep(0.05)
        return scan.poll() is not None

    with subprocess.Popen([*COMMAND, "scan"], **QUIET) as scan:
        yield "daemon: rescan and relearn everything", f"{until(finished):.1f} s"
    yield "daemon: peak while relearning", f"{peak:.0f} MB"


def _daemon(library: Library) -> Figures:
    tastes, rows = folders.taste_folders(library), suggesting.inbox(library)
    with daemon(library) as process:
        waits = []
        for move in range(MOVES):
            waits.append(_move(library, rows[move].id, tastes[move % len(tastes)]))
            time.sleep(0.5)
        yield "daemon: a move until it shows", f"{median(waits):.2f} s"
        yield from _relearning(process)
        until(lambda: not process.children())
        yield "daemon: idle", f"{megabytes(process):.0f} MB"


def _first_scan(root: str, folder: Path) -> Figures:
    """Watch the same files as a new library, and move one while they are being read."""
    os.environ.update(environment(folder))
    with (
        closing(open_library(root, remember=True)) as library,
        subprocess.Popen([*COMMAND, "daemon"], **QUIET) as process,
    ):
        try:
            listed = until(lambda: status(library).tracks)
            yield "daemon, first scan: until tracks are listed", f"{listed:.2f} s"
            until(lambda: folders.taste_folders(library))  # roles wait for the first tags
            taste = folders.taste_folders(library)[0]
            tracks = browsing.find(library, f'-path:"{taste}/"')[::-1]
            waits = [time.sleep(0.1) or _move(library, track, taste) for track in tracks[:MOVES]]
            yield "daemon, first scan: a move until it shows", f"{median(waits):.2f} s"
        finally:
            process.terminate()
        stopped = until(lambda: process.poll() == 0)
        yield "daemon, first scan: SIGTERM until it is gone", f"{stopped:.2f} s"


def measure(shape: Shape, folder: Path) -> Figures:
    """Build a library in `folder`, and yield the name and the result of each measurement."""
    build(folder, shape)
    with closing(open_library()) as library:
        library.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        size = library.state_dirs.database.stat().st_size
        yield "database, a track", f"{size / shape.tracks / 1000:.1f} kB"
        yield from _commands(library, folder)
        run("searches", "remove", "Evening")  # The browser would list it before the groups.
        run("scan")
        yield from _daemon(library)
        yield from ((f"browser: {what}", figure) for what, figure in browser.figures(library))
        yield from _crates(library, folder)  # late, since it adds a view that would slow the rest
        if shape.tracks * (1 - shape.filed) <= LARGEST_INBOX_FOR_MPD:
            yield from _mpd(library, folder)
        yield from _first_scan(library.root, folder / "anew")


def main() -> None:
    columns = {}
    for name in sys.argv[1:] or SHAPES:
        folder = Path(tempfile.mkdtemp())
        try:
            columns[name] = {}
            for work, figure in measure(SHAPES[name], folder):
                print(name, work, figure, sep="\t", file=sys.stderr)
                columns[name][work] = figure
        finally:
            shutil.rmtree(folder)
    print("| work |", " | ".join(columns), "|\n|" + " --- |" * (1 + len(columns)))
    for work in next(iter(columns.values())):
        figures = (column.get(work, "not run") for column in columns.values())
        print(f"| {work} |", " | ".join(figures), "|")


if __name__ == "__main__":
    main()
