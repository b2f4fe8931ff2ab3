"""Finding the copies of a recording, and nothing else."""

import numpy as np
import pytest

from tunetree.audio.analysis import analyse
from tunetree.audio.features.spectrograms import compute_spectra
from tunetree.audio.fingerprint import WIDTH, fingerprint, same_recordings
from tunetree.audio.sampling import SAMPLE_RATE
from tunetree.audio.synthesis import STYLES, synthesise, write_audio


def labels_of(folder, sounds):
    """Write each (samples, suffix), and label the files as they would be after storage."""
    analyses = []
    for samples, suffix in sounds:
        write_audio(folder / f"a.{suffix}", samples)
        analyses.append(analyse(folder / f"a.{suffix}"))
    fingerprints = np.array([each.vectors["fingerprint"] for each in analyses], np.float16)
    return same_recordings(fingerprints, np.array([each.duration for each in analyses]))


@pytest.mark.parametrize(("style", "seconds"), [("jazz", 8), ("house", 45)])
def test_copies_in_other_codecs_share_a_label(tmp_path, style, seconds):
    piece, other = (synthesise(style, seed, seconds=seconds) for seed in (1, 2))
    labels = labels_of(
        tmp_path, [(other, "wav"), *((piece, suffix) for suffix in ("wav", "mp3", "ogg"))]
    )
    assert labels[0] != labels[1] == labels[2] == labels[3]


def test_tracks_that_only_open_alike_or_differ_in_length_are_not_copies(tmp_path):
    piece = synthesise("rock", 1, seconds=50)
    other_ending = np.concatenate([piece[: 10 * SAMPLE_RATE], synthesise("rock", 2, seconds=40)])
    sounds = [(samples, "wav") for samples in (piece, other_ending, piece[: 45 * SAMPLE_RATE])]
    assert len(set(labels_of(tmp_path, sounds))) == 3


def test_pieces_of_one_synthesiser_and_neighbouring_tones_are_all_distinct():
    seconds = np.arange(8 * SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
    sounds = [synthesise(style, seed) for style in STYLES for seed in range(8)]
    sounds += [
        np.sin(2 * np.pi * hertz * seconds)
        for hertz in (220, 225, 440, 445, 3000, 3050, 5000, 5100)
    ]
    fingerprints = np.array([fingerprint(compute_spectra(sound).long) for sound in sounds])
    assert len(set(same_recordings(fingerprints, np.full(len(sounds), 8.0)))) == len(sounds)


def test_copies_are_found_among_thousands_of_one_duration():
    random = np.random.default_rng(0)
    fingerprints = random.standard_normal((5000, WIDTH))
    fingerprints[:100] = fingerprints[100:200] + random.normal(0, 0.05, (100, WIDTH))
    fingerprints[200:250] = fingerprints[200]
    labels = same_recordings(fingerprints, np.full(len(fingerprints), 30.0))
    assert (labels[:100] == labels[100:200]).all()
    assert len(set(labels)) == 5000 - 100 - 49


@pytest.mark.parametrize("count", [0, 1, 3])
def test_tracks_without_a_fingerprint_match_nothing(count):
    assert len(set(same_recordings(np.zeros((count, WIDTH)), np.ones(count)))) == count
