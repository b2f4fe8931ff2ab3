"""The default metric: the column weights that are likeliest given the triples.

It climbs the hierarchy paper's gradient, but on a logistic loss, so that a triple which barely
holds still counts, and under a prior, so that a few lessons cannot wreck the similarity. A column's
log weight is the sum of its facet's, which moves easily, and its own, which does not.
"""

from dataclasses import dataclass

import numpy as np

from .ascent import objective
from .constraints import FolderTriples, answers_about, distinct_examples
from .corpus import Corpus, Facet, Floats, Ints, Rows
from .examples import artists

FOLDER_TRIPLES = 2000  # sampled; they fix a facet's share to about a point
MOST_TRIPLES = 6000  # from answers, the newest
PAIR_TRIPLES = 4  # that stand for one pair, each with a random third track
SHARPNESS = 6.0  # log odds of a triple for each unit of difference in cosine
FACET_DEVIATION = 0.5  # of the prior on a facet's log weight
COLUMN_DEVIATION = 0.3  # and on a column's
MOST_EVIDENCE = 1000.0  # examples; beyond it the sample, not the library, limits what is known
STEPS = 4  # of Gauss–Newton


@dataclass(frozen=True, eq=False)
class Evidence:
    """Triples of rows, and how many independent observations each is worth."""

    triples: Ints  # (t, 3)
    mass: Floats  # (t,)


def gather(corpus: Corpus, mass: Floats, rows: Rows | None, seed: int) -> Evidence:
    """Sample the triples of folders, refusals and answers, or only those about `rows`."""
    rng = np.random.default_rng(seed)
    folders = FolderTriples(corpus, distinct_examples(corpus, () if rows is None else rows))
    chance = mass[folders.rows] * (1 if rows is None else np.isin(folders.rows, rows))
    drawn = folders.sample(chance, min(FOLDER_TRIPLES, 40 * np.count_nonzero(chance)), rng)
    artist = artists(corpus)
    # That an artist sounds like themselves says nothing about taste.
    drawn = drawn[artist[drawn[:, 0]] != artist[drawn[:, 1]]]
    worth = min(float(chance.sum()), MOST_EVIDENCE) / max(len(drawn), 1)
    triples: list[Rows] = []
    masses: list[float] = []
    answers = answers_about(corpus, rows)[::-1]
    repeats = PAIR_TRIPLES if len(answers) * PAIR_TRIPLES < MOST_TRIPLES else 1
    others = rng.integers(max(len(corpus), 1), size=(len(answers), repeats)).tolist()
    for answer, thirds in zip(answers[:MOST_TRIPLES], others, strict=False):
        a, b = answer.rows[:2]
        made = {
            "closer": [answer.rows],
            "together": [(a, b, third) for third in thirds],
            "apart": [(a, third, b) for third in thirds],
        }[answer.kind]
        triples += made
        masses += [answer.weight / len(made)] * len(made)
    taught = np.array(triples, np.int64).reshape(-1, 3)
    every = np.concatenate([drawn, taught])
    order = rng.permutation(len(every))
    return Evidence(every[order], np.append(np.full(len(drawn), worth), masses)[order])


def likeliest_weights(
    triples: Floats,
    mass: Floats,
    weights: Floats,
    facets: tuple[Facet, ...],
    *,
    columns: bool = True,
    firmness: float = 1.0,
) -> Floats:
    """Return `weights` fitted to (t, 3, d) vectors, with the same sum.

    Without `columns` only whole facets move. `firmness` multiplies the prior's precision.
    """
    design = np.zeros((len(weights), len(facets)), np.float32)
    for index, facet in enumerate(facets):
        design[facet.columns, index] = FACET_DEVIATION
    if columns:
        design = np.hstack([design, COLUMN_DEVIATION * np.eye(len(weights), dtype=np.float32)])
    logs, fitted = np.zeros(design.shape[1]), weights
    for _ in range(STEPS):
        value, gradient = objective(triples, fitted)
        slopes = SHARPNESS * (gradient * fitted) @ design
        wrong = 0.5 - 0.5 * np.tanh(SHARPNESS * value / 2)
        # The curvature is bounded below so that a badly broken triple cannot cause a leap.
        bent = (
            slopes * np.sqrt(mass * np.maximum(wrong * (1 - wrong), 0.1), dtype=np.float32)[:, None]
        )
        curvature = bent.T @ bent + firmness * np.eye(len(logs))
        logs += np.linalg.solve(curvature, (mass * wrong) @ slopes - firmness * logs)
        fitted = (weights * np.exp(design @ logs)).astype(np.float32)
    return fitted * (weights.sum() / fitted.sum())


def by_facet(weights: Floats, facets: tuple[Facet, ...]) -> Floats:
    """Return `weights` evened out within each of `facets`, and zero outside them."""
    even = np.zeros_like(weights)
    for facet in facets:
        even[facet.columns] = weights[facet.columns].mean()
    return even
