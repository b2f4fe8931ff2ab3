"""The functions that worker processes run on a file.

They import the decoders when they are called, so that the engine's process never loads them.
"""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ...audio.errors import UnreadableError
from ...audio.facets import ALL_FACETS, SUMMARY_VERSION
from ...conventions.spelling import fold
from ...storage.scanned import tags
from ...storage.scanned.analyses import Analysis, Feature
from ...storage.scanned.files import Stat

T = TypeVar("T")

# The versions of the summary and of every facet. An analysis with another value is redone.
ANALYSIS_VERSION = ".".join(
    str(version) for version in (SUMMARY_VERSION, *(f.version for f in ALL_FACETS))
)
# The number of most frequent words that are kept from a song's lyrics. They show its language and
# subject in about 200 bytes.
LYRIC_WORDS = 24
# The start of the error message for a file that the disk, rather than the decoder, could not read.
# Such an error may be temporary, so these files are tried again.
READ_ERROR_PREFIX = "cannot be read"


@dataclass(frozen=True)
class Probe:
    """What can be read from a file without decoding it: a hash of its audio, and its tags."""

    sound: bytes
    tags: tags.Tags
    former_sound: bytes | None = None  # the hash that an earlier release gave the same file


def probe(path: str, stat: Stat, legacy_encoding: str | None = None) -> Probe | None:
    """Read a file's tags and the hash of its audio. Return None if it differs from `stat`."""
    return _if_unchanged(lambda file: _probe(file, legacy_encoding), path, stat)


def analyse(path: str, stat: Stat) -> Analysis | None:
    """Decode a file and compute its features. Return None if it differs from `stat`."""
    return _if_unchanged(_analyse, path, stat)


def prepare() -> None:
    """Build and cache the filter banks that `analyse` needs.

    This runs in a separate process, since it imports libraries that are too large to keep in a
    worker.
    """
    from ...audio import filterbanks

    filterbanks.prepare()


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


def _probe(path: Path, legacy_encoding: str | None) -> Probe:
    from ...audio.container import former_sound_hash, sound_hash
    from ...audio.tags import read_tags

    file_tags = read_tags(path, legacy_encoding)
    words = Counter(re.findall(r"\w{4,20}", fold(file_tags.lyrics or "")))
    return Probe(
        sound_hash(path),
        tags.Tags(
            lyric_words=tuple(word for word, _ in words.most_common(LYRIC_WORDS)),
            **{name: getattr(file_tags, name) for name in tags.FIELDS if name != "lyric_words"},
        ),
        former_sound_hash(path),
    )


def _analyse(path: Path) -> Analysis:
    from ...audio.analysis import analyse
    from ...storage.queries.arrays import VECTOR_TYPE

    result = analyse(path)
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
    )
