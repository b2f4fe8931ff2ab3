"""Opening with FFmpeg a file in front of which a tagger has put ID3, against its format's rules."""

from typing import BinaryIO

from .layout import after_leading_tags
from .reading import read_at

# FFmpeg's demuxers that do not skip such a tag by themselves, by the signature of their format.
_DEMUXERS = {
    b"MAC ": "ape",
    b"MP+\x07": "mpc",
    b"MP+\x17": "mpc",
    b"MPCK": "mpc8",
    b"wvpk": "wv",
    b"RIFF": "wav",
    b"FORM": "aiff",
}


def demuxer_behind_id3(file: BinaryIO) -> tuple[str | None, dict[str, str]]:
    """Return the format and the options for `av.open`, which are None and {} for most files."""
    start = after_leading_tags(file)
    demuxer = _DEMUXERS.get(read_at(file, start, 4)) if start else None
    return demuxer, {"skip_initial_bytes": str(start)} if demuxer else {}
