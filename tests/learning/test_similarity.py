import subprocess
import sys

import numpy as np
import pytest

from tunetree.learning.similarity import nearest_each, similarities

SPACE = np.array([[1, 0], [2, 1], [0, 0], [2, -1], [0, 3]], "f")


def test_similarity_is_the_weighted_cosine_even_over_a_read_only_file(tmp_path):
    np.save(tmp_path / "space.npy", SPACE)
    scores = similarities(np.load(tmp_path / "space.npy", mmap_mode="r"), np.array([1, 4.0]), [0])
    assert scores == pytest.approx([1, 0.5**0.5, -np.inf, 0.5**0.5, 0])


def test_a_track_to_be_unlike_breaks_a_tie():
    scores = similarities(SPACE, np.ones(2), [0], [4])
    assert scores[3] > scores[1]


def test_each_tracks_nearest_leave_out_itself_and_tracks_without_features():
    nearest = nearest_each(SPACE, np.ones(2), 4)
    assert nearest[1].tolist() == [0, 3, 4, -1]
    assert nearest[2].tolist() == [-1] * 4
    assert nearest_each(SPACE[:1], np.ones(2), 2).tolist() == [[-1, -1]]


def test_nearest_each_agrees_with_similarities_across_blocks():
    space, weights = np.random.default_rng(0).normal(size=(3000, 5)), np.arange(1.0, 6)
    expected = np.argsort(-similarities(space, weights, [2999]))[1:4]
    assert nearest_each(space, weights, 3)[2999].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("similarity", "scipy"), ("methods", "numpy"), ("pipeline", "scipy.linalg")],
)
def test_what_must_start_quickly_imports_nothing_heavy(module, heavy):
    check = f"import sys, tunetree.learning.{module}; sys.exit({heavy!r} in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
