"""Draws the screenshots in docs/images, from a synthesised library.

python -m docs.screenshots
"""

import asyncio
import itertools
import os
import random
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.libraries import Shape, build, environment
from tests.tagging import write_tagged_audio
from tests.tui.driver import Driver
from tunetree.audio.synthesis import synthesise
from tunetree.library import Library, engine_requests, open_library
from tunetree.tui.app import Browser

IMAGES = Path(__file__).parent / "images"
SIZE = (140, 34)
SECONDS = 20.0
# Each style's taste folder. Piano has none, so it forms a group of its own.
FOLDERS = {
    "house": "Dance/House",
    "hiphop": "Dance/Beats",
    "jazz": "Bar jazz",
    "rock": "Loud",
    "ambient": "Late night",
    "piano": "inbox",
}
FILED_ALBUMS, TRACKS_PER_ALBUM, SINGLES = 5, 3, 4
FIRST = "Amber Paper Quiet Neon Salt Velvet Winter Copper Hollow Glass Slow Northern Blue Last"
SECOND = (
    "Harbour Signal Orchard Mirror Lantern Avenue Tide Engine Garden Weather Parade Letters Rooms"
)
BANDS = "Machine Circuit Oscillators Waveform Automata"


def _library(root: Path) -> Library:
    chance, seeds = random.Random(1), itertools.count()

    def names(endings: str) -> list[str]:
        pairs = list(map(" ".join, itertools.product(FIRST.split(), endings.split())))
        return chance.sample(pairs, len(pairs))

    titles, bands = names(SECOND), names(BANDS)

    def write(folder: str, style: str, **tags: object) -> None:
        title, samples = titles.pop(), synthesise(style, next(seeds), seconds=SECONDS)
        write_tagged_audio(root / folder / f"{title}.flac", samples, title=title, **tags)

    for style, folder in FOLDERS.items():
        for _ in range(FILED_ALBUMS):
            album = {
                "artist": bands.pop(),
                "album": titles.pop(),
                "year": chance.randint(1990, 2024),
            }
            for number in range(1, TRACKS_PER_ALBUM + 1):
                write(folder, style, track=number, **album)
        for _ in range(SINGLES):
            write("inbox", style, artist=bands.pop())
    write("Late night", "house", artist=bands.pop())  # for the taste page to find
    library = open_library(str(root))
    engine_requests.scan(library)
    return library


async def _shoot(user: Driver, name: str, text: str) -> None:
    """Write an image that fetches no font, and whose spaces every viewer keeps."""
    await user.sees(text)
    await user.pilot.pause(0.5)
    svg = re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(simplify=True), flags=re.S)
    svg = svg.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo,")
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (IMAGES / f"{name}.svg").write_text(svg, "utf-8")


async def _draw_pages(library: Library) -> None:
    async with Browser(library).run_test(size=SIZE) as pilot:
        user = Driver(pilot)
        await user.click("Dance/")
        await user.press("l")
        await user.sees("─ Dance")
        await user.click("○ ")
        await _shoot(user, "browser", "nearest")
        await user.press("i")
        await _shoot(user, "inbox", "nearest")
        await user.press("T")
        await _shoot(user, "taste", "first suggestions")


async def _draw_map(library: Library) -> None:
    async with Browser(library).run_test(size=SIZE) as pilot:
        await pilot.press("M")
        await _shoot(Driver(pilot), "mood-map", "nearest")


@contextmanager
def _home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(environment(Path(home)), HOME=home)
        yield Path(home)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with _home() as home:
        asyncio.run(_draw_pages(_library(home / "Music")))
    with _home() as home:  # synthesised music has few moods, so the map's are simulated
        asyncio.run(_draw_map(open_library(str(build(home, Shape(500, folders=12, filed=0.7))))))


if __name__ == "__main__":
    main()
