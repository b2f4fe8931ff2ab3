"""Which thirty seconds of a track are heard: its opening, and three stretches spread through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import UnreadableError
from ..resampling import resample
from ..sampling import HEARD, OPENING, RATE, STRETCH, STRETCHES, UNBROKEN
from .decoders import BLOCK, Decoder, open_decoder

# Peak-to-peak amplitude, about -60 dB, under which a block is silence, dither or codec noise.
SILENCE = 2e-3
# Seconds of silence read through at the start before we go and search for sound.
LONGEST_LEAD = 12.0
# Shares of the track at which stretches are tried, each round halving the gaps of the last.
PLACES = [odd / 2**level for level in range(2, 6) for odd in range(1, 2**level, 2)]
PLACES.insert(1, 0.5)
# Samples beyond this are damage, and one would drown the rest of the track.
LOUDEST = 4.0


@dataclass(frozen=True)
class Excerpt:
    """Mono samples at RATE, from `start` seconds into a track."""

    start: float
    samples: Floats


@dataclass(frozen=True)
class DecodedTrack:
    """What is heard of a file that lasts `duration` seconds. Silence has no excerpts."""

    duration: float
    excerpts: tuple[Excerpt, ...]

    @property
    def samples(self) -> Floats:
        """The excerpts, end to end."""
        return np.concatenate([np.empty(0, np.float32), *(part.samples for part in self.excerpts)])


def decode_excerpts(path: Path) -> DecodedTrack:
    """Decode at most HEARD seconds of `path`, passing over silence and damage."""
    with open_decoder(path) as decoder:
        blocks = decoder.blocks(0.0)
        first = next(blocks, None)
        if first is None:
            raise UnreadableError("none of its audio can be decoded: it is damaged or protected")
        opening = _opening(decoder, chain([first], blocks))
        excerpts = [opening] if opening else []
        start = opening.start if opening else 0.0
        if not opening or decoder.duration - start > UNBROKEN:
            # The search for a hidden track costs as many bytes as a stretch does.
            excerpts += islice(_stretches(decoder, start), STRETCHES if opening else STRETCHES - 1)
        excerpts.sort(key=lambda excerpt: excerpt.start)
        # A file written to a pipe states no length, so what was heard is all that we know.
        heard_until = max((part.start + len(part.samples) / RATE for part in excerpts), default=0.0)
        return DecodedTrack(decoder.duration or heard_until, tuple(excerpts))


def _opening(decoder: Decoder, blocks: Iterator[Floats]) -> Excerpt | None:
    """Return the excerpt that begins with the first sound, unless that is very late."""
    for index, block in enumerate(islice(blocks, int(LONGEST_LEAD / BLOCK))):
        if np.ptp(block) > SILENCE:
            lead = int(np.argmax(np.abs(block[1:] - block[0]) > SILENCE / 2))
            start = index * BLOCK + lead / decoder.rate
            seconds = OPENING if decoder.duration - start > UNBROKEN else HEARD
            return Excerpt(start, _take(decoder, chain([block[lead:]], blocks), seconds))
    return None


def _stretches(decoder: Decoder, start: float) -> Iterator[Excerpt]:
    """Yield stretches after the opening that begin with sound and do not overlap."""
    taken: list[float] = []
    room = max(decoder.duration - start - OPENING, 0.0)
    for place in PLACES:
        # This leaves equal gaps before, between and after the stretches of the first round.
        moment = start + OPENING + max(place * (room + STRETCH) - STRETCH, 0.0)
        if any(abs(moment - other) < STRETCH for other in taken):
            continue
        blocks = decoder.blocks(moment)
        block = next(blocks, None)
        # The first frames after a seek can be mute or wrong, for want of those before them.
        if block is not None and np.ptp(block[len(block) // 2 :]) > SILENCE:
            taken.append(moment)
            yield Excerpt(moment, _take(decoder, chain([block], blocks), STRETCH))


def _take(decoder: Decoder, blocks: Iterator[Floats], seconds: float) -> Floats:
    """Return the next `seconds` at RATE, less any silence at their end."""
    samples = np.empty(int(seconds * decoder.rate), np.float32)
    filled = 0
    for block in blocks:
        part = block[: len(samples) - filled]
        samples[filled : filled + len(part)] = part
        filled += len(part)
        if filled == len(samples):
            break
    size = int(BLOCK * decoder.rate)
    while filled > size and np.ptp(samples[filled - size : filled]) <= SILENCE:
        filled -= size
    samples = samples[:filled]
    if not -LOUDEST <= samples.min() <= samples.max() <= LOUDEST:
        samples = np.nan_to_num(samples).clip(-1, 1)
    return resample(samples, decoder.rate, RATE)
