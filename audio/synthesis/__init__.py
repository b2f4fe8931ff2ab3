"""Synthesising short pieces of music and writing them to files, for the demo and the tests."""

from .encoding import write_audio, write_flac_tags
from .synthesiser import STYLES, synthesise

__all__ = ["STYLES", "synthesise", "write_audio", "write_flac_tags"]
