"""How much each filed track counts as an example, and how examples are held out."""

import numpy as np

from .corpus import Corpus, Floats, Ints, Mask

ALBUM_DAMPING = 0.8  # n tracks of one album weigh n ** (1 - this): twelve weigh 1.6


def within_folder(corpus: Corpus, labels: Ints) -> Ints:
    """Number the rows' (label, folder) pairs."""
    return np.unique(labels * (len(corpus.parents) + 1) + corpus.folder, return_inverse=True)[1]


def example_mass(corpus: Corpus) -> Floats:
    """Return each row's weight as an example: 0 unless it teaches, and shared within an album."""
    teaching = corpus.teaching
    album = within_folder(corpus, corpus.albums)
    together = np.maximum(np.bincount(album, teaching)[album], 1)
    return np.asarray(teaching * corpus.weight * together**-ALBUM_DAMPING, np.float32)


def folds(corpus: Corpus, kin: Ints, count: int, seed: int) -> Ints:
    """Deal the rows that teach into `count` folds, `kin` and copies together; others get -1.

    Kin are dealt folder by folder, so that each fold takes a like share of a small folder.
    """
    rows = np.flatnonzero(corpus.teaching)
    _, first, family = np.unique(kin[rows], return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).random(len(first))
    turn = np.empty(len(first), np.int64)
    turn[np.lexsort((shuffled, corpus.folder[rows[first]]))] = np.arange(len(first))
    _, original, copy = np.unique(corpus.copies[rows], return_index=True, return_inverse=True)
    fold = np.full(len(corpus), -1)
    fold[rows] = (turn[family] % count)[original[copy]]
    return fold


def reachable(corpus: Corpus, held_out: Mask, mass: Floats) -> Ints:
    """Return the held-out rows whose folder still has an example, and so could be chosen."""
    return np.flatnonzero(held_out & np.isin(corpus.folder, corpus.folder[mass > 0]))
