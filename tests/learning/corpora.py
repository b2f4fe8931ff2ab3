"""Simulated libraries of styles, artists and albums, in which some facets reveal the style."""

from dataclasses import replace

import numpy as np

from tunetree.learning.corpus import Answer, Corpus, Facet


def facets_of(**widths):
    """Return consecutive facets of weight 1, with the given names and numbers of columns."""
    ends = np.cumsum(list(widths.values())).tolist()
    return tuple(
        Facet(name, slice(end - width, end), 1.0)
        for (name, width), end in zip(widths.items(), ends, strict=True)
    )


def corpus_of(vectors, folder=None, **given):
    """Return a corpus of untagged tracks, in which `given` overrides any field."""
    count, width = np.shape(vectors)
    unknown = np.full(count, -1)
    folder = unknown if folder is None else np.asarray(folder, int)
    plain = Corpus(
        vectors=np.asarray(vectors, np.float32),
        facets=facets_of(style=width),
        parents=np.full(folder.max(initial=-1) + 1, -1),
        folder=folder,
        weight=np.ones(count),
        album=unknown,
        unit=unknown,
        artist=unknown,
        recording=np.arange(count),
        rejected=np.empty((0, 2), int),
        answers=(),
    )
    return replace(plain, **given)


def library(count, styles, *, filed=0.5, album=1, contrast=0.5, width=8, seed=0):
    """Return a corpus with a folder for each style, and each row's true style.

    Styles differ in the facets "style" and "rhythm" but not in "timbre". An artist makes three
    albums of `album` tracks, and whole albums are filed.
    """
    rng = np.random.default_rng(seed)
    albums = np.arange(count) // album
    artist = albums // 3
    style = rng.permutation(count // (3 * album) + 1)[artist] % styles
    vectors = rng.standard_normal((count, 4 * width), np.float32)
    vectors += 0.6 * rng.standard_normal((count // (3 * album) + 1, 4 * width), np.float32)[artist]
    vectors[:, : 3 * width] += (
        contrast * rng.standard_normal((styles, 3 * width), np.float32)[style]
    )
    vectors /= np.sqrt(1.36 + contrast**2, dtype=np.float32)
    corpus = corpus_of(
        vectors,
        np.where((rng.random(count) < filed)[albums], style, -1),
        facets=facets_of(style=2 * width, rhythm=width, timbre=width),
        parents=np.full(styles if filed else 0, -1),
        album=albums,
        unit=albums,
        artist=artist,
    )
    return corpus, style


def pairs_from(labels, count, rng):
    """Return true answers about random pairs, one `together` to two `apart`."""
    answers = []
    while len(answers) < count:
        a, b = rng.integers(len(labels), size=2).tolist()
        together = len(answers) % 3 == 0
        if a != b and (labels[a] == labels[b]) == together:
            answers.append(Answer("together" if together else "apart", (a, b)))
    return tuple(answers)


def numbered(tree):
    """Give the new groups of a tree their ids, as the engine does."""
    fresh = tree.ids.max() + 1 + np.arange(len(tree.ids))
    return replace(tree, ids=np.where(tree.ids < 0, fresh, tree.ids))


def subset(corpus, rows):
    """Return the corpus with only these rows. Its answers and sources are not renumbered."""
    per_row = ("vectors", "folder", "weight", "album", "unit", "artist", "recording")
    return replace(corpus, **{name: getattr(corpus, name)[rows] for name in per_row})
