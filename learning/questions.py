"""Choosing which three tracks to ask about: "which two of these belong together?"

The best question is the one whose answer would shrink the uncertainty of the metric most. That is
one in which the facets disagree, and the metric cannot yet tell which of them to believe.
"""

import numpy as np

from .corpus import Corpus, Floats, Ints
from .example_weights import example_mass
from .metric import information, log_odds, parameter_matrix, sample_triples
from .similarity import softmax

CANDIDATES = 6000  # random triples that are weighed
FINALISTS = 500  # the best of them, which are weighed again after each choice


def choose(corpus: Corpus, weights: Floats, count: int, *, seed: int) -> Ints:
    """Return up to `count` questions as (count, 3) rows, the most informative first.

    None repeats an answer, and no track comes twice while others are left.
    """
    candidates = _candidates(corpus, np.random.default_rng(seed))
    design = parameter_matrix(corpus.facets, len(weights))
    known = sample_triples(corpus, example_mass(corpus), None, seed)
    learned = information(*log_odds(corpus.vectors[known.triples], weights, design), known.mass)
    doubt = np.linalg.inv(learned + np.eye(len(learned))).astype(np.float32)
    effects = _effects(corpus.vectors[candidates], weights, design)
    finalists = np.argsort(-_gains(effects, doubt))[: max(FINALISTS, 4 * count)]
    candidates, effects = candidates[finalists], effects[finalists]
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        repeats = np.isin(candidates, candidates[chosen]).sum(axis=1)
        repeats[chosen] = 4
        gain = np.where(repeats == repeats.min(), _gains(effects, doubt), -1)
        chosen.append(int(gain.argmax()))
        effect = effects[chosen[-1]]
        reach = effect @ doubt
        doubt -= reach.T @ np.linalg.solve(np.eye(3) + reach @ effect.T, reach)
    return candidates[chosen]


def _candidates(corpus: Corpus, rng: np.random.Generator) -> Ints:
    """Draw unasked triples, by three artists if there are any, since one artist is an easy pair."""
    if len(corpus) < 3:
        return np.empty((0, 3), np.int64)
    drawn = np.unique(np.sort(rng.integers(len(corpus), size=(CANDIDATES, 3))), axis=0)
    asked = {frozenset(answer.rows) for answer in corpus.answers}
    drawn = drawn[[len(rows) == 3 and rows not in asked for rows in map(frozenset, drawn.tolist())]]
    varied = np.diff(np.sort(corpus.artists[drawn])).all(axis=1)
    return rng.permuted(drawn[varied] if varied.any() else drawn, axis=1)


def _effects(triples: Floats, weights: Floats, design: Floats) -> Floats:
    """Return (t, 3, p) matrices E such that EᵀE is the information expected of each answer."""
    # Each pair's similarity, less that of the first pair: (0, 1), (0, 2), (1, 2).
    second, third = (
        log_odds(triples, weights, design),
        log_odds(triples[:, [1, 0, 2]], weights, design),
    )
    odds, slopes = (-np.stack([0 * a, a, b], axis=1) for a, b in zip(second, third, strict=True))
    chance = softmax(odds)
    return np.asarray((slopes - chance[:, None] @ slopes) * np.sqrt(chance)[..., None])


def _gains(effects: Floats, doubt: Floats) -> Floats:
    reach = (effects.reshape(-1, len(doubt)) @ doubt).reshape(effects.shape)
    return np.asarray(np.linalg.slogdet(np.eye(3) + reach @ effects.swapaxes(1, 2))[1])
