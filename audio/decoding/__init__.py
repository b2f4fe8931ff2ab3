"""Decoding the excerpts of a file that are analysed."""

from .excerpts import DecodedTrack, decode_excerpts

__all__ = ["DecodedTrack", "decode_excerpts"]
