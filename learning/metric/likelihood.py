"""The default metric: the column weights that are likeliest given the triples.

It climbs the hierarchy paper's gradient, but on a logistic loss, so that a triple which barely
holds still counts, and under a prior, so that a few lessons cannot wreck the similarity. A column's
log weight is the sum of its facet's, which moves easily, and its own, which does not.
"""

from dataclasses import dataclass

import numpy as np

from ..constraints import FolderTriples, answers_about, distinct_examples
from ..corpus import Answer, Corpus, Facet, Floats, Ints, Rows
from .gradient_ascent import objective

FOLDER_TRIPLES = 2000  # sampled; they fix a facet's share to about a point
EXAMPLE_TRIPLES = 40  # at most for each example, beyond which they only repeat each other
MOST_ANSWERS = 2000  # the newest, that train the metric
SHARPNESS = 6.0  # log odds of a triple for each unit of difference in cosine
FACET_DEVIATION = 0.8  # of the prior on a facet's log weight
COLUMN_DEVIATION = 0.3  # and on a column's
MOST_EVIDENCE = 1000.0  # examples; beyond it the sample, not the library, limits what is known
LEAST_CURVATURE = 0.1  # of the loss, so that a badly broken triple cannot cause a leap
STEPS = 4  # of Gauss–Newton


@dataclass(frozen=True, eq=False)
class WeightedTriples:
    """Triples of rows, and how many independent observations each is worth."""

    triples: Ints  # (t, 3)
    mass: Floats  # (t,)


def sample_triples(corpus: Corpus, mass: Floats, rows: Rows | None, seed: int) -> WeightedTriples:
    """Sample the triples of the folders and the answers, or only those about `rows`."""
    rng = np.random.default_rng(seed)
    folders = FolderTriples(corpus, distinct_examples(corpus, () if rows is None else rows))
    chance = mass[folders.rows] * (1 if rows is None else np.isin(folders.rows, rows))
    count = min(FOLDER_TRIPLES, EXAMPLE_TRIPLES * int(np.count_nonzero(chance)))
    drawn = folders.sample(chance, count, rng)
    # That an artist sounds like themselves says nothing about taste.
    drawn = drawn[corpus.artists[drawn[:, 0]] != corpus.artists[drawn[:, 1]]]
    worth = np.full(len(drawn), min(float(chance.sum()), MOST_EVIDENCE) / max(len(drawn), 1))
    answers = answers_about(corpus, rows)[-MOST_ANSWERS:]
    thirds = rng.integers(max(len(corpus), 1), size=(len(answers), 2)).tolist()
    taught = np.array([*map(_triples_of, answers, thirds)], np.int64).reshape(-1, 3)
    every = np.concatenate([drawn, taught])
    masses = np.append(worth, np.repeat([answer.weight / 2 for answer in answers], 2))
    order = rng.permutation(len(every))
    return WeightedTriples(every[order], masses[order].astype(np.float32))


def _triples_of(answer: Answer, thirds: list[int]) -> list[tuple[int, int, int]]:
    """Return a triple for each of the answer's first two rows. A pair is set against any third."""
    a, b = answer.rows[:2]
    c, d = thirds if len(answer.rows) == 2 else answer.rows[2:] * 2
    return [(a, c, b), (b, d, a)] if answer.kind == "apart" else [(a, b, c), (b, a, d)]


def parameter_matrix(facets: tuple[Facet, ...], width: int, *, columns: bool = True) -> Floats:
    """Return the (width, p) map from p standard normal parameters to log column weights."""
    design = np.zeros((width, len(facets)), np.float32)
    for index, facet in enumerate(facets):
        design[facet.columns, index] = FACET_DEVIATION
    own = COLUMN_DEVIATION * np.eye(width, width if columns else 0, dtype=np.float32)
    return np.hstack([design, own])


def log_odds(triples: Floats, weights: Floats, design: Floats) -> tuple[Floats, Floats]:
    """Return the log odds that each of (t, 3, d) triples holds, and their (t, p) gradient."""
    value, gradient = objective(triples, weights)
    return SHARPNESS * value, SHARPNESS * (gradient * weights) @ design


def information(odds: Floats, slopes: Floats, mass: Floats) -> Floats:
    """Return the (p, p) Fisher information of the triples about the parameters."""
    curvature = np.maximum((1 - np.tanh(odds / 2) ** 2) / 4, LEAST_CURVATURE)
    bent = slopes * np.sqrt(mass * curvature)[:, None]
    return np.asarray(bent.T @ bent)


def likeliest_weights(
    triples: Floats, mass: Floats, weights: Floats, design: Floats, firmness: float = 1.0
) -> Floats:
    """Return `weights` fitted to the triples, with the same sum. `firmness` is the prior's."""
    parameters, fitted = np.zeros(design.shape[1]), weights
    for _ in range(STEPS):
        odds, slopes = log_odds(triples, fitted, design)
        pull = (mass * (1 - np.tanh(odds / 2)) / 2) @ slopes - firmness * parameters
        precision = information(odds, slopes, mass) + firmness * np.eye(len(parameters))
        parameters += np.linalg.solve(precision, pull)
        fitted = (weights * np.exp(design @ parameters)).astype(np.float32)
    return np.asarray(fitted * (weights.sum() / fitted.sum()))


def by_facet(weights: Floats, facets: tuple[Facet, ...]) -> Floats:
    """Return `weights` evened out within each of `facets`, and zero outside them."""
    even = np.zeros_like(weights)
    for facet in facets:
        even[facet.columns] = weights[facet.columns].mean()
    return even
