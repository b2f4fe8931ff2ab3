"""Choosing and decoding the parts of a track to analyse: its opening and three later segments."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import UnreadableError
from ..resampling import resample
from ..sampling import (
    ANALYSED_SECONDS,
    BLOCK_SECONDS,
    CONTIGUOUS_SECONDS,
    OPENING_SECONDS,
    SAMPLE_RATE,
    SEGMENT_COUNT,
    SEGMENT_SECONDS,
)
from .decoders import Decoder, open_decoder
from .spans import Span, SpanDecoder

# A block whose peak-to-peak amplitude is under this (about -60 dB) holds only silence, dither or
# codec noise.
SILENCE = 2e-3
# After this many seconds of silence at the start, sound is searched for by seeking instead.
MAX_LEADING_SILENCE = 12.0
# Segments are tried at these fractions of the track in turn: the quarters first, then the eighths
# between them, and so on.
SEGMENT_POSITIONS = [odd / 2**level for level in range(2, 6) for odd in range(1, 2**level, 2)]
SEGMENT_POSITIONS.insert(1, 0.5)
# Full scale is 1. A sample beyond this comes from damage, and would outweigh the whole track.
MAX_AMPLITUDE = 4.0


@dataclass(frozen=True)
class Excerpt:
    """Mono samples at SAMPLE_RATE, from `start` seconds into a track."""

    start: float
    samples: Floats


@dataclass(frozen=True)
class DecodedTrack:
    """The excerpts decoded from a file that lasts `duration` seconds. A silent file has none."""

    duration: float
    excerpts: tuple[Excerpt, ...]

    @property
    def samples(self) -> Floats:
        """The samples of all the excerpts, concatenated."""
        return np.concatenate([np.empty(0, np.float32), *(part.samples for part in self.excerpts)])


def decode_excerpts(path: Path, span: Span | None = None) -> DecodedTrack:
    """Decode at most ANALYSED_SECONDS of a file or of a span, skipping silence and damage."""
    with open_decoder(path, exact=bool(span)) as whole:
        decoder = SpanDecoder(whole, span) if span else whole
        blocks = decoder.blocks(0.0)
        first = next(blocks, None)
        if first is None:
            raise UnreadableError("none of its audio can be decoded: it is damaged or protected")
        opening = _opening(decoder, chain([first], blocks))
        excerpts = [opening] if opening else []
        start = opening.start if opening else 0.0
        if not opening or decoder.duration - start > CONTIGUOUS_SECONDS:
            # Reading through a silent start costs as many bytes as a segment, so it replaces one.
            excerpts += islice(
                _segments(decoder, start), SEGMENT_COUNT if opening else SEGMENT_COUNT - 1
            )
        excerpts.sort(key=lambda excerpt: excerpt.start)
        return DecodedTrack(decoder.duration, tuple(excerpts))


def _opening(decoder: Decoder, blocks: Iterator[Floats]) -> Excerpt | None:
    """Return the excerpt that begins with the first sound, or None after a long silence."""
    for index, block in enumerate(islice(blocks, int(MAX_LEADING_SILENCE / BLOCK_SECONDS))):
        if np.ptp(block) > SILENCE:
            silent_samples = int(np.argmax(np.abs(block[1:] - block[0]) > SILENCE / 2))
            start = index * BLOCK_SECONDS + silent_samples / decoder.rate
            seconds = (
                OPENING_SECONDS
                if decoder.duration - start > CONTIGUOUS_SECONDS
                else ANALYSED_SECONDS
            )
            return Excerpt(
                start, _read_samples(decoder, chain([block[silent_samples:]], blocks), seconds)
            )
    return None


def _segments(decoder: Decoder, start: float) -> Iterator[Excerpt]:
    """Yield excerpts that follow the opening at `start`, begin with sound and do not overlap."""
    chosen_starts: list[float] = []
    span = max(decoder.duration - start - OPENING_SECONDS, 0.0)
    for position in SEGMENT_POSITIONS:
        # This leaves equal gaps before, between and after the segments at the three quarters.
        segment_start = (
            start
            + OPENING_SECONDS
            + max(position * (span + SEGMENT_SECONDS) - SEGMENT_SECONDS, 0.0)
        )
        if any(abs(segment_start - other) < SEGMENT_SECONDS for other in chosen_starts):
            continue
        blocks = decoder.blocks(segment_start)
        block = next(blocks, None)
        # The first frames after a seek can be silent or wrong, because they depend on earlier
        # frames, so only the second half of the block is tested.
        if block is not None and np.ptp(block[len(block) // 2 :]) > SILENCE:
            chosen_starts.append(segment_start)
            yield Excerpt(
                segment_start, _read_samples(decoder, chain([block], blocks), SEGMENT_SECONDS)
            )


def _read_samples(decoder: Decoder, blocks: Iterator[Floats], seconds: float) -> Floats:
    """Return the next `seconds` of `blocks`, resampled for analysis and without final silence."""
    samples = np.empty(int(seconds * decoder.rate), np.float32)
    filled = 0
    for block in blocks:
        part = block[: len(samples) - filled]
        samples[filled : filled + len(part)] = part
        filled += len(part)
        if filled == len(samples):
            break
    size = int(BLOCK_SECONDS * decoder.rate)
    while filled > size and np.ptp(samples[filled - size : filled]) <= SILENCE:
        filled -= size
    samples = samples[:filled]
    if not -MAX_AMPLITUDE <= samples.min() <= samples.max() <= MAX_AMPLITUDE:
        samples = np.nan_to_num(samples).clip(-1, 1)
    return resample(samples, decoder.rate, SAMPLE_RATE)
