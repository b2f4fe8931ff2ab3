"""What runs in child processes. Decoders are imported there, and never in the engine."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..audio.errors import UnreadableError
from ..audio.families import FAMILIES, SUMMARY_VERSION
from ..storage import tags
from ..storage.analyses import Analysis, Feature
from ..storage.files import Stat
from ..storage.spelling import fold
from .home import Home
from .options import Options

T = TypeVar("T")

# An analysis with another recipe is out of date.
RECIPE = ".".join(str(version) for version in (SUMMARY_VERSION, *(f.version for f in FAMILIES)))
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


def describe(path: str, stat: Stat) -> Analysis | None:
    """Listen to a file."""
    return _if_unchanged(_describe, path, stat)


def prepare() -> None:
    """Build what `describe` needs, with libraries that are too large to keep in a worker."""
    from ..audio import filterbanks

    filterbanks.prepare()


def relearn(home: Home, options: Options, views: list[int]) -> None:
    from .relearn import relearn

    relearn(home, options, views)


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
    from ..audio.identity import sound_hash
    from ..audio.tags import read_tags

    read = read_tags(path)
    words = Counter(re.findall(r"\w{4,20}", fold(read.lyrics or "")))
    return Probe(
        sound_hash(path),
        tags.Tags(
            lyric_words=tuple(word for word, _ in words.most_common(LYRIC_WORDS)),
            **{name: getattr(read, name) for name in tags.FIELDS if name != "lyric_words"},
        ),
    )


def _describe(path: Path) -> Analysis:
    from ..audio.description import describe
    from ..storage.arrays import VECTOR_TYPE

    heard = describe(path)
    features = tuple(
        Feature(family.name, family.version, vector.astype(VECTOR_TYPE).tobytes())
        for family in FAMILIES
        if (vector := heard.vectors.get(family.name)) is not None
    )
    return Analysis(
        RECIPE,
        heard.duration,
        heard.bpm,
        heard.key,
        heard.valence,
        heard.arousal,
        heard.words,
        heard.highlight,
        features,
    )
