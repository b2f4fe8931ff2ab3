from dataclasses import replace

import numpy as np
import pytest

from tests.learning.corpora import corpus_of
from tunetree.learning.example_weights import sample_weights
from tunetree.learning.pipeline import learn


def test_an_album_weighs_little_more_than_one_example():
    corpus = corpus_of(np.ones((14, 2)), [0] * 14, album=np.array([7] * 12 + [-1, -1]))
    weights = sample_weights(corpus)
    assert 1 < weights[:12].sum() < 2
    assert weights[12:].tolist() == [1, 1]


def test_only_the_examples_in_one_folder_share_their_albums_weight():
    corpus = corpus_of(np.ones((5, 2)), [0, 0, 1, 1, -1], album=np.zeros(5, int))
    weights = sample_weights(replace(corpus, weight=np.array([1, 1, 3, 0, 1.0])))
    assert weights[0] == weights[1] < 1
    assert weights[2:].tolist() == [3, 0, 0]


@pytest.mark.parametrize(("one_album", "expected"), [(True, 1), (False, 0)])
def test_five_separate_tracks_outweigh_twenty_only_if_those_are_one_album(one_album, expected):
    album = np.array([0 if one_album else -1] * 20 + [-1] * 6)
    corpus = corpus_of(np.ones((26, 4)), [0] * 20 + [1] * 5 + [-1], album=album)
    assert learn(corpus, None).suggestions.folders[0, 0] == expected
