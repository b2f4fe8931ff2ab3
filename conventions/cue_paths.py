"""The names of cue sheets, and MPD's notation for their songs: `Album.cue/track0001`.

If the sheet lies in a tag of its image, the image's name takes the place of the sheet's.
"""

import re
from typing import NamedTuple

_SONG_PATH = re.compile(r"(.+\.\w+)/track([0-9]{4})", re.DOTALL)


class SongPath(NamedTuple):
    """The path of the file that holds a sheet, and a song's position in it, counted from 1."""

    sheet: str
    position: int


def is_cue_sheet(name: str) -> bool:
    return name[-4:].lower() == ".cue"


def split_song_path(path: str) -> SongPath | None:
    """Return the parts of a song's path, or None for any other path."""
    match = _SONG_PATH.fullmatch(path)
    return SongPath(match[1], int(match[2])) if match else None
