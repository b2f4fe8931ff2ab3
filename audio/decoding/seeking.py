"""Seeking to a time in a file without reading what comes before it, in each container format."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias, cast

import av
import numpy as np
from av.container import InputContainer

from ..stream_duration import mp3_states_duration

Packet: TypeAlias = "av.Packet[av.AudioStream]"

# A stream that does not state its duration is read in full if it has at most this many bytes.
COUNTED_BYTES = 4_000_000
# A longer one has its bit rate sampled at this many points, each time from as many packets as fit
# one read buffer.
SURVEY_POINTS = 96
SURVEY_PACKETS = 30
# If the bit rate is the same at every twelfth point it is taken as constant, and the other points
# are not read.
QUICK_CHECK_STEP = 12
GOLDEN_RATIO = (5**0.5 - 1) / 2
# Reading continues this many times after a part of the container fails its checksum.
MAX_DAMAGED_PAGES = 16
# A WavPack block is at most this long, so the next one starts within this many bytes.
WAVPACK_SEARCH_BYTES = 1 << 20
# The search for a time in WavPack ends this close before it, or after this many steps, and the rest
# is read through. A block lasts up to a second.
CLOSE_ENOUGH_SECONDS = 3.0
MAX_SEARCH_STEPS = 12
# No packet lasts longer than this. Those of Monkey's Audio reach 27 seconds.
MAX_PACKET_SECONDS = 30.0


def timeline(container: InputContainer, path: Path, *, exact: bool = False) -> "Timeline":
    """Return the Timeline that can seek in this container's format.

    Without `exact`, a seek may estimate its place from the mean bit rate.
    """
    name = container.format.name
    if exact and name == "wv":
        return _ExactWavPack(container, path)
    if name == "aac" or (name == "mp3" and not mp3_states_duration(path)):
        return _Unindexed(container, path)
    return {"wv": _WavPack, "dsf": _Dsf}.get(name, Timeline)(container, path)


class Timeline:
    """Access by time to the packets of an audio stream that lasts `duration` seconds.

    This class relies on FFmpeg's seeking. Its subclasses serve the formats in which that is slow or
    wrong.
    """

    def __init__(self, container: InputContainer, path: Path) -> None:
        self._container, self._path = container, path
        self._stream = container.streams.audio[0]
        self._time_base = float(self._stream.time_base or 0)
        stated = (self._stream.duration or 0) * self._time_base
        self.duration = max(stated or (container.duration or 0) / av.time_base, 0.0)
        packets = self._demux()
        self._first = next(packets)
        self._unread: Iterator[Packet] | None = chain([self._first], packets)
        self._bytes = range(max(self._first.pos or 0, 0), container.size or 0)
        if not self.duration:
            self._read_for_duration(self._unread)

    def _read_for_duration(self, packets: Iterator[Packet]) -> None:
        """Read a file to its end and rewind it. One that was written to a pipe states no length."""
        with suppress(av.FFmpegError):
            for packet in packets:
                if packet.pts is not None:
                    self.duration = self._time_of(packet.pts) + self._seconds(packet)
        self._unread = Timeline._seek(self, 0.0)

    def packets(self, start: float) -> Iterator[Packet]:
        """Yield packets from `start` seconds until the end, or until the container is damaged."""
        unread, self._unread = self._unread, None
        with suppress(av.FFmpegError):
            yield from unread if unread and not start else self._seek(start)

    def seconds_before(self, pts: int | None, start: float) -> float:
        """Return how long before `start` seconds a timestamp lies, or 0 if that is unknown."""
        seconds = start if pts is None else self._time_of(pts)
        return start - seconds if 0 < start - seconds < MAX_PACKET_SECONDS else 0.0

    def _time_of(self, pts: int) -> float:
        return (pts - (self._stream.start_time or 0)) * self._time_base

    def _demux(self) -> Iterator[Packet]:
        """Yield packets from the current position, resuming after any damaged parts."""
        # PyAV raises IndexError after the last packet if a stream has appeared since the header.
        with suppress(IndexError):
            for _ in range(MAX_DAMAGED_PAGES):
                with suppress(av.FFmpegError):
                    yield from self._container.demux(self._stream)
                    return
            yield from self._container.demux(self._stream)

    def _seek(self, start: float) -> Iterator[Packet]:
        """Return the packets from `start` seconds on."""
        target = (self._stream.start_time or 0) + int(start / self._time_base)
        self._container.seek(target, stream=self._stream)
        return self._skip_to(start, self._demux())

    def _skip_to(self, start: float, packets: Iterator[Packet]) -> Iterator[Packet]:
        """Skip the packets that end before `start` seconds, since a seek lands early."""
        target = (self._stream.start_time or 0) + int(start / self._time_base)
        for packet in packets:
            if packet.pts is None or packet.pts + (packet.duration or 0) >= target:
                return chain([packet], packets)
        return packets

    def _seek_byte(self, offset: int) -> Iterator[Packet]:
        self._unread = None
        self._container.seek(offset, stream=self._stream, unsupported_byte_offset=True)
        return self._demux()

    def _seconds(self, packet: Packet) -> float:
        return (packet.duration or 0) * self._time_base

    def _byte_near(self, start: float) -> int:
        """Return the byte offset at which `start` seconds would lie at a constant bit rate."""
        return self._bytes.start + int(len(self._bytes) * start / max(self.duration, start, 1))


class _Unindexed(Timeline):
    """A Timeline for raw AAC, or for an MP3 without a header that states its duration.

    FFmpeg guesses positions in these from the first frames. This class instead builds a table of
    byte offsets and their times, whose last time is the duration. The table decides which excerpts
    are analysed, so any change to it changes the stored features of such files.
    """

    def __init__(self, container: InputContainer, path: Path) -> None:
        super().__init__(container, path)
        self._offsets = np.linspace(self._bytes.start, self._bytes.stop, SURVEY_POINTS + 1)
        # Shifts by the golden ratio keep the points from coinciding with a period of the music.
        shifts = np.arange(1, SURVEY_POINTS + 1) * GOLDEN_RATIO % 1
        points = self._offsets[:-1] + shifts * np.diff(self._offsets)
        quick_points = points[QUICK_CHECK_STEP // 2 :: QUICK_CHECK_STEP]
        rates = np.array([rate for offset in quick_points for rate in self._byte_rates(offset)])
        # Padding makes the frames of a constant bit rate differ by one byte.
        if len(rates) and np.ptp(rates) < 0.01 * rates.mean():
            seconds = np.diff(self._offsets) / rates.mean()
        elif len(self._bytes) <= COUNTED_BYTES:
            packets = self._packets_at(self._bytes.start, None)
            self._offsets = np.cumsum([self._bytes.start, *(packet.size for packet in packets)])
            seconds = np.array([self._seconds(packet) for packet in packets])
        else:
            surveyed = [np.mean(self._byte_rates(offset) or np.inf) for offset in points]
            seconds = np.diff(self._offsets) / surveyed
        self._times = np.cumsum([0, *seconds])
        self.duration = float(self._times[-1])

    def _packets_at(self, offset: float, count: int | None) -> list[Packet]:
        """Return up to `count` packets from a byte offset, or all of them if `count` is None."""
        packets: list[Packet] = []
        with suppress(av.FFmpegError):
            packets.extend(islice(self._seek_byte(int(offset)), count))
        return [packet for packet in packets if packet.size and packet.duration]

    def _byte_rates(self, offset: float) -> list[float]:
        """Return the bytes per second of the packets near `offset`, except the partial first."""
        packets = self._packets_at(offset, SURVEY_PACKETS)[1:]
        return [packet.size / self._seconds(packet) for packet in packets]

    def _seek(self, start: float) -> Iterator[Packet]:
        return self._seek_byte(int(np.interp(start, self._times, self._offsets)))


class _WavPack(Timeline):
    """A Timeline for WavPack, which seeks by looking for a block's marker near an estimated offset.

    FFmpeg would read the file from its start.
    """

    def _seek(self, start: float) -> Iterator[Packet]:
        return self._blocks_from(self._byte_near(start))

    def _blocks_from(self, offset: int) -> Iterator[Packet]:
        seen = b""
        with self._path.open("rb") as file:
            file.seek(offset)
            while len(seen) < WAVPACK_SEARCH_BYTES and (more := file.read(1 << 15)):
                seen += more
                if b"wvpk" in seen:
                    return self._seek_byte(offset + seen.index(b"wvpk"))
        return iter(())


class _ExactWavPack(_WavPack):
    """A Timeline for WavPack that finds a time by an interpolation search on the blocks' times."""

    def _seek(self, start: float) -> Iterator[Packet]:
        offsets, times = [self._bytes.start, self._bytes.stop], [0.0, self.duration]
        for _ in range(MAX_SEARCH_STEPS):
            if start - times[0] <= CLOSE_ENOUGH_SECONDS:
                break
            offset = int(np.interp(start - CLOSE_ENOUGH_SECONDS * 0.75, times, offsets))
            packet = next(self._blocks_from(offset), None)
            time = self.duration if not packet or packet.pts is None else self._time_of(packet.pts)
            side = int(time > start)
            offsets[side], times[side] = offset, time
        if not times[0]:  # A seek by offset cannot reach the first block.
            return Timeline._seek(self, start)
        return self._skip_to(start, self._blocks_from(offsets[0]))


class _Dsf(Timeline):
    """A Timeline for DSF, which computes offsets from the fixed size of its packets.

    FFmpeg would read the file from its start.
    """

    def _seek(self, start: float) -> Iterator[Packet]:
        size, seconds = self._first.size, self._seconds(self._first)
        if not seconds:
            return
        with self._path.open("rb") as file:
            file.seek(self._bytes.start + int(start / seconds) * size)
            for _ in range(int((self.duration - start) / seconds)):
                if len(data := file.read(size)) < size:
                    return
                yield cast(Packet, av.Packet(data))
