"""Reading a file's tags and stream properties, in any format."""

from .normalisation import read_tags

__all__ = ["read_tags"]
