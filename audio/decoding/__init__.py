"""Decoding the excerpts of a file that are analysed."""

from .decoders import BLOCK_SECONDS, open_decoder
from .excerpts import DecodedTrack, decode_excerpts
from .spans import Span, SpanDecoder

__all__ = [
    "BLOCK_SECONDS",
    "DecodedTrack",
    "Span",
    "SpanDecoder",
    "decode_excerpts",
    "open_decoder",
]
