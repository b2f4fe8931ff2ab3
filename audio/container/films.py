"""Telling music from films in the containers that can hold either, without a decoder."""

import re
from pathlib import Path

from ...conventions.file_names import may_be_audio, may_be_film, suffix
from . import matroska, mp4
from .reading import read_at

# An MP3, AAC, FLAC or WAV file begins like this, whatever a downloader has named it.
_AUDIO_MAGIC = re.compile(rb"ID3|\xff[\xe0-\xff]|fLaC|RIFF....WAVE", re.DOTALL)


def is_music(path: Path) -> bool:
    """Say whether a file is to be a track. Only OSError is raised.

    The name decides, unless it may be a film's. Then the headers must show audio and no moving
    picture, so a music video is not music. A file whose headers are damaged or not yet written is
    taken for a film, unless its suffix is meant for audio alone.
    """
    if not may_be_film(path.name):
        return may_be_audio(path.name)
    with path.open("rb") as file:
        magic, whole = read_at(file, 0, 12), range(path.stat().st_size)
        if _AUDIO_MAGIC.match(magic):
            return True
        container = matroska if magic.startswith(matroska.MATROSKA_MAGIC) else mp4
        audio_only: bool | None = container.is_audio_only(file, whole)
    return suffix(path.name) == ".mka" if audio_only is None else audio_only
