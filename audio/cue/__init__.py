"""Cue sheets, which divide an image (an album in one file) into songs."""

from .images import match_images
from .sheets import MAX_SHEET_BYTES, Sheet, SheetError, SheetTrack, parse_sheet

__all__ = [
    "MAX_SHEET_BYTES",
    "Sheet",
    "SheetError",
    "SheetTrack",
    "match_images",
    "parse_sheet",
]
