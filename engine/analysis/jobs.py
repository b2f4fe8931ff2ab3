"""The functions that worker processes run on a file.

They import the decoders when they are called, so that the engine's process never loads them.
"""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ...audio.cue import SheetError
from ...audio.errors import UnreadableError
from ...audio.facets import ALL_FACETS, ANALYSIS_VERSION
from ...conventions.spelling import fold, valid_unicode
from ...storage import word_scores
from ...storage.scanned import tags
from ...storage.scanned.analyses import Analysis, Feature
from ...storage.scanned.cue_sheets import ImageSheet
from ...storage.scanned.files import Part, Stat

if TYPE_CHECKING:
    from ...audio.tags import Tags

T = TypeVar("T")

# The number of most frequent words that are kept from a song's lyrics. They show its language and
# subject in about 200 bytes.
LYRIC_WORDS = 24
# The start of the error message for a file that the disk, rather than the decoder, could not read.
# Such an error may be temporary, so these files are tried again.
READ_ERROR_PREFIX = "cannot be read"


@dataclass(frozen=True)
class Probe:
    """What can be read from a file without decoding it: a hash of its audio, and its tags.

    If a cue sheet divides the file, `songs` has a probe for each song, with its `part`. If the
    sheet cannot be used, `sheet_error` says why.
    """

    sound: bytes
    tags: tags.Tags
    songs: tuple["Probe", ...] = ()
    part: Part | None = None
    sheet_error: str | None = None
    former_sound: bytes | None = None  # the hash that an earlier release gave the same file


def probe(
    path: str, stat: Stat, sheet: ImageSheet | None = None, legacy_encoding: str | None = None
) -> Probe | None:
    """Read a file's tags and the hash of its audio. Return None if it differs from `stat`."""
    return _if_unchanged(lambda file: _probe(file, sheet, legacy_encoding), path, stat)


def analyse(path: str, stat: Stat, part: Part | None = None) -> Analysis | None:
    """Compute the features of a file or a part of it. Return None if it differs from `stat`."""
    return _if_unchanged(lambda file: _analyse(file, part), path, stat)


def _if_unchanged(read: Callable[[Path], T], path: str, stat: Stat) -> T | None:
    """Call `read` on a file, but return None if the file differs from `stat` before or after.

    A file that changed may have been read half-written, so neither its result nor its error counts.
    """

    def unchanged() -> bool:
        try:
            return Stat.of(os.stat(path)) == stat
        except OSError:
            return False

    try:
        result = read(Path(path)) if unchanged() else None
    except Exception as error:
        if not unchanged():
            return None
        if isinstance(error, OSError):
            raise UnreadableError(f"{READ_ERROR_PREFIX}: {error.strerror}") from error
        raise
    return result if unchanged() else None


def _probe(path: Path, sheet: ImageSheet | None, legacy_encoding: str | None) -> Probe:
    from ...audio.container import former_sound_hash, part_hash, sound_hash
    from ...audio.songs import songs_beside, songs_embedded
    from ...audio.tags import read_tags

    if not path.stat().st_size:  # All empty files have one hash, so they would pass for copies.
        raise UnreadableError("the file is empty")
    file_tags, sound = read_tags(path, legacy_encoding), sound_hash(path)
    whole = Probe(sound, _stored_tags(file_tags), former_sound=former_sound_hash(path))
    try:
        songs = (
            songs_beside(file_tags, sheet.content, sheet.file, legacy_encoding)
            if sheet
            else songs_embedded(file_tags)
        )
    except SheetError as error:
        reason = valid_unicode(f"{sheet.name if sheet else 'its CUESHEET tag'}: {error}")
        return replace(whole, sheet_error=reason)
    song_probes = tuple(
        Probe(
            part_hash(sound, song.start, song.end),
            _stored_tags(song.tags),
            part=Part(sheet.name if sheet else None, song.position, song.start, song.end, sound),
        )
        for song in songs
    )
    return replace(whole, songs=song_probes)


def _stored_tags(file_tags: "Tags") -> tags.Tags:
    words = Counter(re.findall(r"\w{4,20}", fold(file_tags.lyrics or "")))
    return tags.Tags(
        lyric_words=tuple(word for word, _ in words.most_common(LYRIC_WORDS)),
        **{name: getattr(file_tags, name) for name in tags.FIELDS if name != "lyric_words"},
    )


def _analyse(path: Path, part: Part | None) -> Analysis:
    from ...audio.analysis import analyse
    from ...audio.decoding import Span
    from ...storage.queries.arrays import VECTOR_TYPE

    result = analyse(path, Span(part.start, part.end) if part else None)
    features = tuple(
        Feature(facet.name, facet.version, vector.astype(VECTOR_TYPE).tobytes())
        for facet in ALL_FACETS
        if (vector := result.vectors.get(facet.name)) is not None
    )
    return Analysis(
        ANALYSIS_VERSION,
        result.duration,
        result.bpm,
        result.key,
        result.valence,
        result.arousal,
        result.words,
        result.highlight,
        features,
        word_scores.encode(result.word_probabilities) if features else "",
    )
