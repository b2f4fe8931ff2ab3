"""Reading a file's tags and stream properties, in any format."""

from .normalisation import Tags, read_tags, tags_from_fields

__all__ = ["Tags", "read_tags", "tags_from_fields"]
