"""Decoding the excerpts of a file that are analysed."""

from .excerpts import DecodedTrack, decode_excerpts
from .spans import Span

__all__ = ["DecodedTrack", "Span", "decode_excerpts"]
