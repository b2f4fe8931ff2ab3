"""What runs in child processes. Decoders are imported there, and never in the engine."""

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

# An analysis with another recipe is out of date.
ANALYSIS_VERSION = ".".join(
    str(version) for version in (SUMMARY_VERSION, *(f.version for f in ALL_FACETS))
)
# Enough to tell a song's language and subject, in about 200 bytes.
LYRIC_WORDS = 24
# Begins the error of a file that the disk, and not the decoder, has refused. That may pass.
READ_FAULT = "cannot be read"


@dataclass(frozen=True)
class Probe:
    sound: bytes
    tags: tags.Tags


def probe(path: str, stat: Stat) -> Probe | None:
    """Read a file's identity and tags."""
    return _if_unchanged(_probe, path, stat)


def analyse(path: str, stat: Stat) -> Analysis | None:
    """Listen to a file."""
    return _if_unchanged(_analyse, path, stat)


def prepare() -> None:
    """Build what `analyse` needs, with libraries that are too large to keep in a worker."""
    from ...audio import filterbanks

    filterbanks.prepare()


def _if_unchanged(read: Callable[[Path], T], path: str, stat: Stat) -> T | None:
    """Return None for a file that is not as the scan saw it: what was read may be of no use."""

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
            raise UnreadableError(f"{READ_FAULT}: {error.strerror}") from error
        raise
    return result if unchanged() else None


def _probe(path: Path) -> Probe:
    from ...audio.container import sound_hash
    from ...audio.tags import read_tags

    read = read_tags(path)
    words = Counter(re.findall(r"\w{4,20}", fold(read.lyrics or "")))
    return Probe(
        sound_hash(path),
        tags.Tags(
            lyric_words=tuple(word for word, _ in words.most_common(LYRIC_WORDS)),
            **{name: getattr(read, name) for name in tags.FIELDS if name != "lyric_words"},
        ),
    )


def _analyse(path: Path) -> Analysis:
    from ...audio.analysis import analyse
    from ...storage.queries.arrays import VECTOR_TYPE

    heard = analyse(path)
    features = tuple(
        Feature(facet.name, facet.version, vector.astype(VECTOR_TYPE).tobytes())
        for facet in ALL_FACETS
        if (vector := heard.vectors.get(facet.name)) is not None
    )
    return Analysis(
        ANALYSIS_VERSION,
        heard.duration,
        heard.bpm,
        heard.key,
        heard.valence,
        heard.arousal,
        heard.words,
        heard.highlight,
        features,
    )
