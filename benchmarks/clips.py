"""The labelled clips as tunetree describes them, for every benchmark that needs real vectors."""

import hashlib
import pickle
from dataclasses import dataclass

import numpy as np

from benchmarks.labels import FOLDS, Clip, fold_models, read_clips
from benchmarks.places import CACHE
from tunetree.audio.analysis import Analysis, analyse_decoded
from tunetree.audio.decoding.excerpts import decode_excerpts
from tunetree.audio.models import SHIPPED, load_models


@dataclass(frozen=True)
class DescribedClips:
    """One set of clips. If `held_out`, no clip's models have heard its artist."""

    clips: list[Clip]
    descriptions: list[Analysis]
    held_out: bool

    def vectors(self, facet: str) -> np.ndarray:
        """Return (clips, width) of one family."""
        return np.array([description.vectors[facet] for description in self.descriptions])

    def column(self, name: str) -> np.ndarray:
        """Return every clip's label, artist, album or fold."""
        return np.array([getattr(clip, name) for clip in self.clips])


def described_clips(name: str) -> DescribedClips:
    """Describe the set `name` (genres, moods or gtzan), or read that from the cache.

    Each clip is described by the models that `python -m training` fitted without its fold. Before
    that has run there are only the shipped models, which have heard the clips and flatter them.
    """
    files = [fold_models(fold) for fold in range(FOLDS)]
    held_out = all(file.exists() for file in files)
    if not held_out:
        files = [SHIPPED] * FOLDS
    digest = hashlib.sha256()
    for file in (*files, *sorted(SHIPPED.parent.glob("*.py"))):
        digest.update(file.read_bytes())
    clips = read_clips(name)
    cached = CACHE / f"described-{name}-{digest.hexdigest()[:16]}.pickle"
    if not cached.exists():
        described = [
            analyse_decoded(decode_excerpts(clip.path), load_models(files[clip.fold]))
            for clip in clips
        ]
        cached.write_bytes(pickle.dumps(described))
    return DescribedClips(clips, pickle.loads(cached.read_bytes()), held_out)
