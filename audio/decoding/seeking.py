"""How long a file is, and how to reach a moment in it without reading what comes before."""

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

# A stream that does not state its length is counted in full up to this many bytes.
COUNTED_BYTES = 4_000_000
# A longer one has its bit rate sampled at this many places, by the packets in one read buffer.
SURVEY_PLACES = 96
SURVEY_PACKETS = 30
# An MP3 with one bit rate at every twelfth place passes as constant, which spares the rest.
GLANCE_STEP = 12
GOLDEN = (5**0.5 - 1) / 2
# The share of its raw size above which a FLAC file's bit rate is nearly even.
DENSE = 0.75
# Times that reading goes on past a part of the container that fails its checksum.
MOST_DAMAGED_PAGES = 16
# Bytes within which a WavPack block must start.
WAVPACK_REACH = 1 << 20


def timeline(container: InputContainer, path: Path) -> "Timeline":
    """Return the way to move about in this container."""
    name = container.format.name
    if name == "aac" or (name == "mp3" and not mp3_states_duration(path)):
        return _Unindexed(container, path)
    return {"flac": _Flac, "wv": _WavPack, "dsf": _Dsf}.get(name, Timeline)(container, path)


class Timeline:
    """A container that knows its `duration`, in seconds, and can seek by time."""

    def __init__(self, container: InputContainer, path: Path) -> None:
        self._container, self._path = container, path
        self._stream = container.streams.audio[0]
        self._tick = float(self._stream.time_base or 0)
        stated = (self._stream.duration or 0) * self._tick
        self.duration = max(stated or (container.duration or 0) / av.time_base, 0.0)
        packets = self._demux()
        self._first = next(packets)
        self._unread: Iterator[Packet] | None = chain([self._first], packets)
        self._bytes = range(max(self._first.pos or 0, 0), container.size or 0)

    def packets(self, start: float) -> Iterator[Packet]:
        """Yield packets from `start` seconds until the end, or until the container is damaged."""
        unread, self._unread = self._unread, None
        with suppress(av.FFmpegError):
            yield from unread if unread and not start else self._from(start)

    def _demux(self) -> Iterator[Packet]:
        for _ in range(MOST_DAMAGED_PAGES):
            with suppress(av.FFmpegError):
                yield from self._container.demux(self._stream)
                return
        yield from self._container.demux(self._stream)

    def _from(self, start: float) -> Iterator[Packet]:
        target = (self._stream.start_time or 0) + int(start / self._tick)
        self._container.seek(target, stream=self._stream)
        packets = self._demux()
        for packet in packets:  # Seeks land early.
            if packet.pts is None or packet.pts + (packet.duration or 0) >= target:
                return chain([packet], packets)
        return packets

    def _from_byte(self, offset: int) -> Iterator[Packet]:
        self._unread = None
        self._container.seek(offset, stream=self._stream, unsupported_byte_offset=True)
        return self._demux()

    def _seconds(self, packet: Packet) -> float:
        return (packet.duration or 0) * self._tick

    def _byte_near(self, start: float) -> int:
        """Return where `start` seconds would lie at an even bit rate."""
        return self._bytes.start + int(len(self._bytes) * start / max(self.duration, start, 1))


class _Unindexed(Timeline):
    """Raw AAC, or MP3 with no header, whose length FFmpeg guesses from the first frames."""

    def __init__(self, container: InputContainer, path: Path) -> None:
        super().__init__(container, path)
        self._offsets = np.linspace(self._bytes.start, self._bytes.stop, SURVEY_PLACES + 1)
        # Steps of the golden ratio keep the places from falling in time with the music.
        shifts = np.arange(1, SURVEY_PLACES + 1) * GOLDEN % 1
        places = self._offsets[:-1] + shifts * np.diff(self._offsets)
        glances = places[GLANCE_STEP // 2 :: GLANCE_STEP]
        rates = np.array([rate for offset in glances for rate in self._byte_rates(offset)])
        # Padding makes the frames of a constant bit rate differ by one byte.
        if len(rates) and np.ptp(rates) < 0.01 * rates.mean():
            seconds = np.diff(self._offsets) / rates.mean()
        elif len(self._bytes) <= COUNTED_BYTES:
            packets = self._sample(self._bytes.start, None)
            self._offsets = np.cumsum([self._bytes.start, *(packet.size for packet in packets)])
            seconds = np.array([self._seconds(packet) for packet in packets])
        else:
            surveyed = [np.mean(self._byte_rates(offset) or np.inf) for offset in places]
            seconds = np.diff(self._offsets) / surveyed
        self._times = np.cumsum([0, *seconds])
        self.duration = float(self._times[-1])

    def _sample(self, offset: float, count: int | None) -> list[Packet]:
        packets: list[Packet] = []
        with suppress(av.FFmpegError):
            packets.extend(islice(self._from_byte(int(offset)), count))
        return [packet for packet in packets if packet.size and packet.duration]

    def _byte_rates(self, offset: float) -> list[float]:
        """Return bytes a second for packets near `offset`, less the first, which is partial."""
        packets = self._sample(offset, SURVEY_PACKETS)[1:]
        return [packet.size / self._seconds(packet) for packet in packets]

    def _from(self, start: float) -> Iterator[Packet]:
        return self._from_byte(int(np.interp(start, self._times, self._offsets)))


class _Flac(Timeline):
    """A search for a moment reads 50 frames or so, which the densest files cannot afford."""

    def _from(self, start: float) -> Iterator[Packet]:
        codec = self._stream.codec_context
        raw_bytes = self.duration * codec.sample_rate * codec.channels * codec.format.bytes
        if len(self._bytes) > DENSE * raw_bytes:
            return self._from_byte(self._byte_near(start))
        return super()._from(start)


class _WavPack(Timeline):
    """FFmpeg seeks in WavPack by reading from the start, but every block bears a mark."""

    def _from(self, start: float) -> Iterator[Packet]:
        offset, seen = self._byte_near(start), b""
        with self._path.open("rb") as file:
            file.seek(offset)
            while len(seen) < WAVPACK_REACH and (more := file.read(1 << 15)):
                seen += more
                if b"wvpk" in seen:
                    return self._from_byte(offset + seen.index(b"wvpk"))
        return iter(())


class _Dsf(Timeline):
    """FFmpeg seeks in DSF by reading from the start, but its packets are all of one size."""

    def _from(self, start: float) -> Iterator[Packet]:
        size, seconds = self._first.size, self._seconds(self._first)
        if not seconds:
            return
        with self._path.open("rb") as file:
            file.seek(self._bytes.start + int(start / seconds) * size)
            for _ in range(int((self.duration - start) / seconds)):
                if len(data := file.read(size)) < size:
                    return
                yield cast(Packet, av.Packet(data))
