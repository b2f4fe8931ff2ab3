"""Decoding the excerpts of a file that are analysed."""

from .decoders import BLOCK_SECONDS, open_decoder
from .excerpts import DecodedTrack, decode_excerpts

__all__ = ["BLOCK_SECONDS", "DecodedTrack", "decode_excerpts", "open_decoder"]
