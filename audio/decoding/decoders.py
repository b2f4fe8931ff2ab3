"""Decoders that give mono sound from any moment of a file, in short blocks."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import av
import numpy as np
from av.audio.frame import format_dtypes
from av.container import InputContainer
from numpy.typing import NDArray

from ..arrays import Floats
from ..container import demuxer_behind_id3
from ..errors import UnreadableError
from ..ogg_chain import Link, read_chain
from ..sampling import BLOCK_SECONDS, PLAUSIBLE_RATES
from .downmix import Downmix
from .flac import FlacDecoder
from .seeking import Packet, timeline

# Decoding stops when this many packets in a row fail, which is about five seconds of MP3.
MAX_DAMAGED_PACKETS = 200
# Only these demuxers are allowed, because they read nothing but the file itself. Others would
# follow the links in a playlist that is named .mp3.
CONTAINERS = (
    "aac,ac3,aiff,ape,asf,au,caf,dsf,dts,flac,iff,matroska,mov,mp3,mpc,mpc8,ogg,tak,tta,w64,wav,wv"
)
OPTIONS = {
    "format_whitelist": CONTAINERS,
    # Without this, a seek in an MP3 reads all that comes before.
    "fflags": "+fastseek",
    "analyzeduration": "100000",
}
UNKNOWN_FORMAT = "not audio in a known format, or its header is damaged"
# PyAV's table lacks the 64-bit integers that a WAV file can hold.
_SAMPLE_TYPES = format_dtypes | {"s64": "i8"}


class Decoder(Protocol):
    """An open audio file from which blocks of mono samples can be read.

    `duration` is in seconds, and `rate` is the sample rate in Hz of the latest block.
    """

    duration: float
    rate: int

    def blocks(self, start: float) -> Iterator[Floats]:
        """Yield mono blocks from `start` seconds until the end, or until a long damaged part."""


@contextmanager
def open_decoder(path: Path, *, exact: bool = False) -> Iterator[Decoder]:
    """Open a file by its content, whatever its extension says, or raise UnreadableError.

    With `exact`, blocks start at the very sample that is asked for, which costs more reading.
    """
    with ExitStack() as stack:
        try:
            yield _choose_decoder(path.absolute(), stack, exact)
        except OSError as error:
            raise UnreadableError(f"cannot be read: {error.strerror}") from error


def _choose_decoder(path: Path, stack: ExitStack, exact: bool) -> Decoder:
    if path.stat().st_size == 0:
        raise UnreadableError("the file is empty")
    # FFmpeg reports many kinds of damage as a lack of permission, so Python opens the file first.
    with path.open("rb", buffering=0) as file:
        signature = file.read(4)
        demuxer, skip = demuxer_behind_id3(file)
        if signature == b"OggS" and (links := read_chain(file)):
            return _OggChain(links, exact)
    if signature == b"fLaC" and (decoder := FlacDecoder.open(path, stack)):
        return decoder
    try:
        container = av.open(
            str(path), format=demuxer, metadata_errors="ignore", container_options=OPTIONS | skip
        )
        return _FFmpeg(stack.enter_context(container), path, exact)
    except av.FFmpegError as error:
        if signature == b"OggS":
            return _Sndfile(path, stack)
        raise UnreadableError(UNKNOWN_FORMAT) from error


class _FFmpeg:
    """The Decoder for most files, which uses FFmpeg through PyAV."""

    def __init__(self, container: InputContainer, path: Path, exact: bool) -> None:
        if not container.streams.audio:
            raise UnreadableError("the file holds no audio stream")
        self._stream = container.streams.audio[0]
        if self._stream.codec_context is None:
            raise UnreadableError("its codec is unknown or copy-protected: convert it to another")
        self._codec = self._stream.codec_context
        self._codec.thread_count = 1
        self._codec.open(strict=False)
        self._timeline, self._exact = timeline(container, path, exact=exact), exact
        self._downmix = Downmix()
        self.duration = self._timeline.duration
        self.rate = self._codec.sample_rate

    def blocks(self, start: float) -> Iterator[Floats]:
        queue = av.AudioFifo()
        early = None if self._exact and start else 0  # how many samples come before `start`
        for frame in self._frames(self._timeline.packets(start)):
            if early is None:
                early = round(self._timeline.seconds_before(frame.pts, start) * frame.sample_rate)
            frame.pts = None
            try:
                queue.write(frame)
            except ValueError:  # The rate or the channels change in mid-stream.
                queue = av.AudioFifo()
                queue.write(frame)
            self.rate = frame.sample_rate
            if early and (skipped := queue.read(early, partial=True)):
                early -= skipped.samples
            while block := queue.read(int(BLOCK_SECONDS * self.rate)):
                yield self._downmix(_channels(block))
        if rest := queue.read():
            yield self._downmix(_channels(rest))

    def _frames(self, packets: Iterator[Packet]) -> Iterator[av.AudioFrame]:
        """Decode packets, skipping the damaged ones until too many come in a row."""
        damaged = 0
        for packet in packets:
            try:
                frames = self._codec.decode(packet)
            except av.FFmpegError:
                damaged += 1
                if damaged > MAX_DAMAGED_PACKETS:
                    return
            else:
                damaged = 0
                if frames and frames[0].sample_rate in PLAUSIBLE_RATES:
                    yield from frames


def _channels(frame: av.AudioFrame) -> list[NDArray[Any]]:
    """Return the samples of each channel. Unlike `to_ndarray`, this copies nothing."""
    sample_type, count = _SAMPLE_TYPES[frame.format.name], frame.layout.nb_channels
    planes: Any = frame.planes  # PyAV's stubs do not say that a plane is a buffer.
    if frame.format.is_planar:
        return [np.frombuffer(plane, sample_type, frame.samples) for plane in planes]
    samples = np.frombuffer(planes[0], sample_type, frame.samples * count)
    return [samples[channel::count] for channel in range(count)]


class _OggChain:
    """A Decoder for a chained Ogg file, which opens each link when it is reached."""

    def __init__(self, links: list[Link], exact: bool) -> None:
        self._links, self._exact = links, exact
        self.duration = sum(link.duration for link in links)
        self.rate = links[0].rate

    def blocks(self, start: float) -> Iterator[Floats]:
        for link in self._links:
            if start < link.duration:
                with suppress(av.FFmpegError, UnreadableError), link.open() as container:
                    decoder = _FFmpeg(container, link.path, self._exact)
                    for block in decoder.blocks(start):
                        self.rate = decoder.rate
                        yield block
            start = max(start - link.duration, 0.0)


class _Sndfile:
    """A Decoder using libsndfile, for Vorbis with repeated headers, which FFmpeg refuses."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        import soundfile  # Few files need it, so most workers never pay for the import.

        self._error_type, self._downmix = soundfile.SoundFileError, Downmix()
        try:
            self._file = stack.enter_context(soundfile.SoundFile(os.fsencode(path)))
        except self._error_type as error:
            raise UnreadableError(UNKNOWN_FORMAT) from error
        if self._file.subtype != "VORBIS":  # A seek in a damaged Opus file may never return.
            raise UnreadableError(UNKNOWN_FORMAT)
        self.rate: int = self._file.samplerate
        self.duration: float = self._file.frames / self.rate

    def blocks(self, start: float) -> Iterator[Floats]:
        try:
            self._file.seek(int(start * self.rate))
            while len(
                block := self._file.read(int(BLOCK_SECONDS * self.rate), "float32", always_2d=True)
            ):
                yield self._downmix(list(block.T))
        except self._error_type:
            return
