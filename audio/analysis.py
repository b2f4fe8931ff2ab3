"""Everything that tunetree hears in a track, from one decode."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, unit
from .decoding import DecodedTrack, decode_excerpts
from .estimates import (
    SPEECH,
    estimate_key,
    estimate_mood,
    estimate_tempo,
    style_words,
    word_chances,
)
from .features import (
    HOP,
    PATCH,
    extract_features,
    facet_vectors,
    paper_features,
    patch_starts,
    patch_styles,
    side_by_side,
)
from .fingerprint import fingerprint
from .models import Models, load_models
from .sampling import RATE

# Seconds under which a track is not described. A little under one, for codecs that trim it.
SHORTEST_TRACK = 0.95
# Seconds of sound under which there is only a click to describe, or too few beats to count.
SHORTEST_SOUND = 0.25
SHORTEST_PULSE = 4.0
# More than the arrays of one track take.
KEPT_BYTES = 48_000_000


@dataclass(frozen=True)
class Analysis:
    """What a track sounds like. Silence, or a track under one second, has only its duration.

    `vectors` holds every family by name. `valence` and `arousal` run from -1 to 1. `words` come
    surest first. `highlight` is the second at which the most typical part starts.
    """

    duration: float
    vectors: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)
    bpm: float | None = None
    key: str | None = None
    valence: float | None = None
    arousal: float | None = None
    words: tuple[str, ...] = ()
    highlight: float = 0.0


def analyse(path: Path) -> Analysis:
    """Describe the audio file at `path`, or raise UnreadableError."""
    _keep_freed_memory()
    return analyse_decoded(decode_excerpts(path), load_models())


@cache
def _keep_freed_memory() -> None:
    """Stop glibc handing each track's arrays back to the kernel, which costs a tenth of the time.

    Once it has freed a large block, it keeps up to twice as much for reuse (see mallopt(3)).
    """
    np.empty(KEPT_BYTES // 2, np.uint8)


def analyse_decoded(recording: DecodedTrack, models: Models) -> Analysis:
    """Describe decoded sound with the given models."""
    samples = recording.samples
    if recording.duration < SHORTEST_TRACK or len(samples) < SHORTEST_SOUND * RATE:
        return Analysis(recording.duration)
    measured = extract_features(samples)
    spectra = measured.spectra
    patches = patch_styles(spectra.fine, models)
    vectors = facet_vectors(measured.features, patches.mean(axis=0), models)
    facets = side_by_side(vectors)
    vectors["paper"] = paper_features(spectra, measured.subbands)
    vectors["fingerprint"] = fingerprint(spectra.long)
    valence, arousal = estimate_mood(facets, models)
    chances = word_chances(facets, models)
    words = style_words(chances)
    is_music = SPEECH not in words
    has_beats = is_music and len(samples) >= SHORTEST_PULSE * RATE
    return Analysis(
        duration=recording.duration,
        vectors={name: vector.astype(np.float32) for name, vector in vectors.items()},
        bpm=estimate_tempo(spectra.fine, vectors["style"], models) if has_beats else None,
        key=estimate_key(measured.notes.strengths, chances, models) if is_music else None,
        valence=float(valence),
        arousal=float(arousal),
        words=words,
        highlight=_highlight(recording, patches, len(spectra.fine)),
    )


def _highlight(recording: DecodedTrack, patches: Floats, frames: int) -> float:
    """Return the second of the track at which the patch most like the whole begins."""
    typical = int(np.argmax(unit(patches) @ patches.mean(axis=0)))
    middle = (patch_starts(frames, len(patches))[typical] + PATCH // 2) * HOP
    for excerpt in recording.excerpts:
        if middle < len(excerpt.samples):
            return excerpt.start + max(middle - PATCH // 2 * HOP, 0) / RATE
        middle -= len(excerpt.samples)
    return recording.excerpts[0].start
