"""The links of a chained Ogg file as streams that FFmpeg opens one by one.

Given the whole file, mutagen reads only the first link, and FFmpeg's duration and seeks are wrong.
"""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av
from av.container import InputContainer

from .container import ogg_links


class Link(NamedTuple):
    """One link of a chain, which lasts `duration` seconds at a sample rate of `rate` Hz."""

    path: Path
    extent: range
    duration: float
    rate: int

    def open(self) -> InputContainer:
        return _open(self.path, self.extent)


def read_chain(file: BinaryIO) -> list[Link]:
    """Return the links of an Ogg file that hold audio, or none if one link fills the file."""
    path, extents = Path(file.name).absolute(), ogg_links(file)
    if extents == [range(path.stat().st_size)]:
        return []
    links = []
    for extent in extents:
        with suppress(av.FFmpegError), _open(path, extent) as container:
            if container.streams.audio and container.duration:
                rate = container.streams.audio[0].rate
                links.append(Link(path, extent, container.duration / av.time_base, rate))
    return links


def _open(path: Path, extent: range) -> InputContainer:
    url = f"subfile,,start,{extent.start},end,{extent.stop},,:{path}"
    return av.open(url, format="ogg", metadata_errors="ignore")
