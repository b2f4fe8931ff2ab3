"""Decoding one song of an image as if it were a file."""

from collections.abc import Iterator
from typing import NamedTuple

from ..arrays import Floats
from .decoders import Decoder


class Span(NamedTuple):
    """A part of a file, in seconds. An `end` of None is the end of the file."""

    start: float
    end: float | None


class SpanDecoder:
    """A Decoder for a span of another, which must seek exactly. Times count from its start."""

    def __init__(self, decoder: Decoder, span: Span) -> None:
        self._decoder, self._span = decoder, span
        self.duration = max((span.end or decoder.duration) - span.start, 0.0)
        self.rate = decoder.rate

    def blocks(self, start: float) -> Iterator[Floats]:
        elapsed = start
        for block in self._decoder.blocks(self._span.start + start):
            self.rate = self._decoder.rate
            left = round((self.duration - elapsed) * self.rate) if self._span.end else len(block)
            if left <= 0:
                return
            yield block[:left]
            elapsed += len(block) / self.rate
