"""How long a file is, and how to reach a moment in it without reading what comes before."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias, cast

import av
import numpy as np
from av.container import InputContainer
from mutagen import MutagenError
from mutagen.mp3 import BitrateMode, MPEGInfo

Packet: TypeAlias = "av.Packet[av.AudioStream]"

# A stream that does not state its length is counted in full up to this many bytes.
COUNTED_BYTES = 4_000_000
# A longer one has its bit rate sampled at this many places, by the packets in one read buffer.
SURVEY_PLACES = 96
SURVEY_PACKETS = 24
# Places that must agree on one bit rate for an MP3 to pass as constant, which ends the survey.
CONSTANT_PLACES = 4
# Bytes within which a WavPack block must start.
WAVPACK_REACH = 1 << 20


def timeline(container: InputContainer, path: Path) -> "Timeline":
    """Return the way to move about in this container."""
    name = container.format.name
    if name == "aac" or (name == "mp3" and not _states_length(path)):
        return _Unindexed(container)
    if name == "wv":
        return _WavPack(container, path)
    if name == "dsf":
        return _Dsf(container, path)
    return Timeline(container)


def _states_length(path: Path) -> bool:
    """Tell whether an MP3 starts with a Xing, Info or VBRI frame."""
    with path.open("rb") as file, suppress(MutagenError):
        info = MPEGInfo(file)
        return bool(info.bitrate_mode != BitrateMode.UNKNOWN)
    return False


class Timeline:
    """A container that knows its length and can seek by time."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._stream = container.streams.audio[0]
        self._tick = float(self._stream.time_base or 0)
        self._size = container.size or 0
        self._unread = True
        stated = (self._stream.duration or 0) * self._tick
        self.duration = max(stated or (container.duration or 0) / av.time_base, 0.0)

    def packets(self, start: float) -> Iterator[Packet]:
        """Yield packets from `start` seconds until the end, or until the container is damaged."""
        with suppress(av.FFmpegError):
            yield from self._demux() if self._unread and not start else self._from(start)

    def _demux(self) -> Iterator[Packet]:
        self._unread = False
        return self._container.demux(self._stream)

    def _from(self, start: float) -> Iterator[Packet]:
        target = (self._stream.start_time or 0) + int(start / self._tick)
        self._container.seek(target, stream=self._stream)
        packets = self._demux()
        for packet in packets:  # Seeks land early.
            if packet.pts is None or packet.pts + (packet.duration or 0) >= target:
                return chain([packet], packets)
        return packets

    def _from_byte(self, offset: int) -> Iterator[Packet]:
        self._container.seek(offset, stream=self._stream, unsupported_byte_offset=True)
        return self._demux()


class _Unindexed(Timeline):
    """Raw AAC, or MP3 with no header, whose length FFmpeg guesses from the first frames."""

    def __init__(self, container: InputContainer) -> None:
        super().__init__(container)
        first = next(self._demux()).pos or 0
        self._offsets = np.linspace(first, self._size, SURVEY_PLACES + 1).astype(int)
        spread = self._offsets[
            SURVEY_PLACES // CONSTANT_PLACES // 2 :: SURVEY_PLACES // CONSTANT_PLACES
        ]
        paces = np.array([pace for offset in spread for pace in self._paces(offset)])
        # Padding makes the frames of a constant bit rate differ by one byte.
        if len(paces) and np.ptp(paces) < 0.01 * paces.mean():
            self._times = (self._offsets - first) * paces.mean()
        elif self._size <= COUNTED_BYTES:
            self._count(first)
        else:
            self._survey()
        self.duration = float(self._times[-1])

    def _sample(self, offset: int, count: int | None) -> list[Packet]:
        packets: list[Packet] = []
        with suppress(av.FFmpegError):
            packets.extend(islice(self._from_byte(int(offset)), count))
        return [packet for packet in packets if packet.size and packet.duration]

    def _paces(self, offset: int) -> list[float]:
        """Return seconds per byte for packets near `offset`, less the first, which is partial."""
        packets = self._sample(offset, SURVEY_PACKETS)[1:]
        return [(packet.duration or 0) * self._tick / packet.size for packet in packets]

    def _count(self, first: int) -> None:
        packets = self._sample(first, None)
        self._offsets = first + np.cumsum([0] + [packet.size for packet in packets])
        self._times = self._tick * np.cumsum([0] + [packet.duration or 0 for packet in packets])

    def _survey(self) -> None:
        middles = (self._offsets[:-1] + self._offsets[1:]) // 2
        paces = [
            len(run) / sum(1 / pace for pace in run) if run else 0
            for run in map(self._paces, middles)
        ]
        self._times = np.cumsum([0, *(np.diff(self._offsets) * paces)])

    def _from(self, start: float) -> Iterator[Packet]:
        return self._from_byte(int(np.interp(start, self._times, self._offsets)))


class _WavPack(Timeline):
    """FFmpeg seeks in WavPack by reading from the start, but every block bears a mark."""

    def __init__(self, container: InputContainer, path: Path) -> None:
        super().__init__(container)
        self._path = path

    def _from(self, start: float) -> Iterator[Packet]:
        offset = int(self._size * start / self.duration) if start else 0
        with self._path.open("rb") as file:
            file.seek(offset)
            seen = b""
            while len(seen) < WAVPACK_REACH and (more := file.read(1 << 15)):
                seen += more
                if b"wvpk" in seen:
                    return self._from_byte(offset + seen.index(b"wvpk"))
        return iter(())


class _Dsf(Timeline):
    """FFmpeg seeks in DSF by reading from the start, but its packets are all of one size."""

    def __init__(self, container: InputContainer, path: Path) -> None:
        super().__init__(container)
        self._path = path
        self._first = next(self._demux())

    def _from(self, start: float) -> Iterator[Packet]:
        size, seconds = self._first.size, (self._first.duration or 0) * self._tick
        if not seconds:
            return
        with self._path.open("rb") as file:
            file.seek((self._first.pos or 0) + int(start / seconds) * size)
            for _ in range(int((self.duration - start) / seconds)):
                yield cast(Packet, av.Packet(file.read(size)))
