"""Training examples: tunetree's features of a recording, with the teacher networks' outputs.

Variant 0 of a recording is what a scan would analyse, and later variants are augmented. Each is
computed once and cached, so delete the cache's "examples" folder after changing a feature.
"""

import pickle
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from benchmarks.data_dirs import CACHE
from training.augmentation import vary
from training.recordings import Recording
from tunetree.audio.decoding.decoders import BLOCK_SECONDS, open_decoder
from tunetree.audio.decoding.excerpts import decode_excerpts
from tunetree.audio.features.extraction import extract_features
from tunetree.audio.features.spectrograms import normalise_level
from tunetree.audio.resampling import resample
from tunetree.audio.sampling import ANALYSED_SECONDS, SAMPLE_RATE

PATCH_SECONDS = 3
# MusiCNN labels only this many patches of an augmented variant, because more variants help the
# training more than completely labelled ones do.
VARIED_PATCHES = 5
# Every third variant is mixed with another recording.
MIXED_EVERY = 3
# A shorter recording is a jingle, and is left out.
MIN_SECONDS = 5


@dataclass(frozen=True)
class Example:
    """One variant of a recording, with its features and its labels.

    `fine` holds its mel levels, `notes` its note strengths, and `tempo` Tempo-CNN's probabilities.
    `embeddings` (400 wide) and `tags` (100 logits) have a row for each patch, whose times in
    seconds are in `starts`. A row holds the output of the MSD MusiCNN and then of the MTT one.
    """

    recording: Recording
    variant: int
    features: dict[str, np.ndarray]
    fine: np.ndarray
    notes: np.ndarray
    starts: np.ndarray
    embeddings: np.ndarray
    tags: np.ndarray
    tempo: np.ndarray

    @property
    def is_mixed(self) -> bool:
        return _is_mixed(self.variant)


def examples(recordings: list[Recording], variants: range) -> list[Example]:
    """Return an example for each of these variants of every recording."""
    all_examples = []
    for fold in sorted({recording.fold for recording in recordings}):
        # A recording is mixed only with one of its fold, so that no held-out artist is trained on.
        members = [recording for recording in recordings if recording.fold == fold]
        for recording, companion in zip(members, np.roll(members, len(members) // 2), strict=True):
            all_examples += _variants_of(recording, companion, variants)
    return all_examples


@cache
def teachers():
    """Return both MusiCNN models, the function that makes their input, and Tempo-CNN.

    They are imported here so that a run whose examples are all cached does not load TensorFlow.
    """
    from training.teachers import Musicnn, TempoCnn, musicnn_patches

    return (Musicnn("MSD"), Musicnn("MTT")), musicnn_patches, TempoCnn()


def plain_musicnn(recording: Recording) -> np.ndarray:
    """Return the mean embedding of MusiCNN's default model, without normalising the level.

    The benchmarks use it as a baseline, since it is what MusiCNN's users get.
    """
    (tagger, _), patches_of, _ = teachers()
    samples = decode_excerpts(recording.path).samples
    return tagger(patches_of(samples, _patch_starts(samples)))[0].mean(axis=0)


def _patch_starts(samples):
    return np.arange(0, len(samples) / SAMPLE_RATE - PATCH_SECONDS + 0.01, PATCH_SECONDS)


def _is_mixed(variant):
    return variant > 0 and variant % MIXED_EVERY == 0


def _variants_of(recording, companion, variants):
    decoded = cache(lambda path: decode_excerpts(path).samples)
    for variant in variants:
        file = CACHE / "examples" / f"{recording.name}-{variant}.pickle"
        if not file.exists():
            samples = decoded(recording.path)
            if len(samples) < MIN_SECONDS * SAMPLE_RATE:
                return
            random = np.random.default_rng([zlib.crc32(recording.name.encode()), variant])
            if variant and recording.kind == "games":
                samples = _random_passage(recording.path, random)
            if variant:
                samples = vary(
                    samples, random, decoded(companion.path) if _is_mixed(variant) else None
                )
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(
                pickle.dumps(
                    _features_and_labels(normalise_level(samples), random if variant else None)
                )
            )
        yield Example(recording, variant, **pickle.loads(file.read_bytes()))


def _random_passage(path, random):
    """Return a random 30 seconds of a track, or its usual excerpts if that part is silent."""
    with open_decoder(path) as decoder:
        blocks = decoder.blocks(random.uniform(0, max(decoder.duration - ANALYSED_SECONDS - 5, 0)))
        samples = np.concatenate(
            [np.zeros(1, np.float32), *islice(blocks, int(ANALYSED_SECONDS / BLOCK_SECONDS))]
        )
        samples = resample(samples, decoder.rate, SAMPLE_RATE)
    return (
        samples
        if len(samples) > MIN_SECONDS * SAMPLE_RATE and samples.std() > 1e-3
        else decode_excerpts(path).samples
    )


def _features_and_labels(samples, random):
    """Return the computed fields of an Example. `random` is None for an unaugmented variant."""
    taggers, patches_of, tempo_of = teachers()
    starts = _patch_starts(samples)
    if random:
        spacing = (len(samples) / SAMPLE_RATE - PATCH_SECONDS - 0.1) / VARIED_PATCHES
        starts = (np.arange(VARIED_PATCHES) + random.uniform(0.25, 0.75, VARIED_PATCHES)) * spacing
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
