"""Examples: what tunetree measures of a take, beside what the teachers say of it.

Take 0 of a source is what a scan would hear, and later takes are variations. Each is computed once
and kept in the cache, so delete that folder after changing a feature.
"""

import pickle
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from benchmarks.data_dirs import CACHE
from training.augmentation import vary
from training.sources import Source
from tunetree.audio.decoding.decoders import BLOCK, open_decoder
from tunetree.audio.decoding.excerpts import decode_excerpts
from tunetree.audio.features.extraction import extract_features
from tunetree.audio.features.spectrograms import levelled
from tunetree.audio.resampling import resample
from tunetree.audio.sampling import HEARD, RATE

PATCH_SECONDS = 3
# Patches of a variation that MusiCNN labels: more variations teach more than whole ones do.
VARIED_PATCHES = 5
# Every third take is mixed with another source.
MIXED_EVERY = 3
# Seconds under which a source is a jingle, with too little to teach.
SHORTEST = 5


@dataclass(frozen=True)
class Example:
    """`embeddings` (400 wide) and `tags` (100 logits) have a row for each of `starts`, in seconds.

    Both MusiCNNs, MSD and then MTT, are side by side in them.
    """

    source: Source
    take: int
    features: dict[str, np.ndarray]
    fine: np.ndarray
    notes: np.ndarray
    starts: np.ndarray
    embeddings: np.ndarray
    tags: np.ndarray
    tempo: np.ndarray

    @property
    def is_mixed(self) -> bool:
        return _is_mixed(self.take)


def examples(sources: list[Source], takes: range) -> list[Example]:
    """Return these takes of every source."""
    found = []
    for fold in sorted({source.fold for source in sources}):
        # A source is mixed only with another of its fold, so that no held-out artist is heard.
        members = [source for source in sources if source.fold == fold]
        for source, companion in zip(members, np.roll(members, len(members) // 2), strict=True):
            found += _takes_of(source, companion, takes)
    return found


@cache
def teachers():
    """Return both MusiCNNs, what feeds them, and Tempo-CNN. A full cache spares their imports."""
    from training.teachers import Musicnn, TempoCnn, musicnn_patches

    return (Musicnn("MSD"), Musicnn("MTT")), musicnn_patches, TempoCnn()


def plain_musicnn(source: Source) -> np.ndarray:
    """Return the embedding that MusiCNN's users get: its default model, at the file's own level."""
    (tagger, _), patches_of, _ = teachers()
    samples = decode_excerpts(source.path).samples
    return tagger(patches_of(samples, _every_patch(samples)))[0].mean(axis=0)


def _every_patch(samples):
    return np.arange(0, len(samples) / RATE - PATCH_SECONDS + 0.01, PATCH_SECONDS)


def _is_mixed(take):
    return take > 0 and take % MIXED_EVERY == 0


def _takes_of(source, companion, takes):
    heard = cache(lambda path: decode_excerpts(path).samples)
    for take in takes:
        file = CACHE / "examples" / f"{source.name}-{take}.pickle"
        if not file.exists():
            samples = heard(source.path)
            if len(samples) < SHORTEST * RATE:
                return
            random = np.random.default_rng([zlib.crc32(source.name.encode()), take])
            if take and source.kind == "games":
                samples = _passage(source.path, random)
            if take:
                samples = vary(samples, random, heard(companion.path) if _is_mixed(take) else None)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(pickle.dumps(_study(levelled(samples), random if take else None)))
        yield Example(source, take, **pickle.loads(file.read_bytes()))


def _passage(path, random):
    """Return half a minute from anywhere in a track, or what a scan hears if that is silent."""
    with open_decoder(path) as decoder:
        blocks = decoder.blocks(random.uniform(0, max(decoder.duration - HEARD - 5, 0)))
        samples = np.concatenate([np.zeros(1, np.float32), *islice(blocks, int(HEARD / BLOCK))])
        samples = resample(samples, decoder.rate, RATE)
    return (
        samples
        if len(samples) > SHORTEST * RATE and samples.std() > 1e-3
        else decode_excerpts(path).samples
    )


def _study(samples, random):
    taggers, patches_of, tempo_of = teachers()
    starts = _every_patch(samples)
    if random:
        room = (len(samples) / RATE - PATCH_SECONDS - 0.1) / VARIED_PATCHES
        starts = (np.arange(VARIED_PATCHES) + random.uniform(0.25, 0.75, VARIED_PATCHES)) * room
    patches = patches_of(samples, starts)
    embeddings, tags = map(np.hstack, zip(*(tagger(patches) for tagger in taggers), strict=True))
    measured = extract_features(samples)
    return {
        "features": dict(measured.features),
        "fine": measured.spectra.fine.astype(np.float16),
        "notes": measured.notes.strengths.astype(np.float16),
        "starts": starts,
        "embeddings": embeddings,
        "tags": tags,
        "tempo": tempo_of(samples),
    }
