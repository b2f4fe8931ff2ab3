"""How well each method would file this library's own tracks, with whole artists held out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from .constraints import FolderTriples
from .corpus import Corpus, Ints, evenly
from .example_weights import example_mass, folds, reachable
from .fitting import fit, fit_metric
from .hierarchy import linked_before, rooted
from .method_steps import METHOD_STEPS
from .quality_measures import entropy, purity
from .suggest import FOLDS, FolderClassifier, likeliest_folder

MOST_HELD_OUT = 3000  # tracks, which measure an accuracy to within a point
TRIPLES = 20_000  # sampled among them


@dataclass(frozen=True)
class Score:
    """One method's results when each held-out track is put where the method first suggests."""

    accuracy: float
    purity: float
    entropy: float
    satisfied: float  # the share of the held-out tracks' own triples that then hold


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` is empty unless at least two folders each hold two artists."""

    scores: Mapping[str, Score]  # by the names of `methods.VIEW_METHODS`
    held_out: int  # tracks
    confusions: Ints  # (c, 3) of (true folder, the default's choice, tracks), commonest first
    misplaced: Ints  # (m, 2) of (row, the folder that fits better), the clearest first
    facet_shares: Mapping[str, float]
    source_weights: Mapping[str, float]


def evaluate(corpus: Corpus, *, seed: int) -> Evaluation:
    """Refit every method without each fold of artists, and file that fold track by track.

    The default keeps the dozen coefficients that were calibrated on the whole library.
    """
    whole = fit(corpus, METHOD_STEPS["default"], seed)
    fold, mass = folds(corpus, corpus.artists, FOLDS, seed), example_mass(corpus)
    tried: list[Ints] = []
    chosen: dict[str, list[Ints]] = {method: [] for method in METHOD_STEPS}
    for held_out in range(FOLDS):
        out = fold == held_out
        rest = np.where(out, 0, mass)
        rows = evenly(reachable(corpus, out, rest), MOST_HELD_OUT)
        enough = sum(map(len, tried)) >= MOST_HELD_OUT // 2
        if enough or not len(rows) or len(np.unique(corpus.folder[rest > 0])) < 2:
            continue
        assert whole.classifier is not None
        tried.append(rows)
        blind = replace(
            corpus,
            weight=np.where(out, 0, corpus.weight),
            rejected=corpus.rejected[~out[corpus.rejected[:, 0]]],
            answers=tuple(a for a in corpus.answers if not out[list(a.rows)].any()),
        )
        for method, recipe in METHOD_STEPS.items():
            model, space = fit_metric(blind, recipe, seed)
            weighted_space = recipe.classifier_space(model, space)
            voters = FolderClassifier(
                blind, weighted_space, rest, whole.classifier.matrices, recipe.rule
            )
            votes = voters.vote(rows, np.arange(len(rows)))
            chosen[method].append(likeliest_folder(votes, whole.validation.calibration)[0])
    scores, confusions = _results(corpus, tried, chosen, seed)
    shares, trust = whole.model.facet_shares(), whole.model.source_weights()
    misplaced = whole.validation.misplaced
    return Evaluation(scores, sum(map(len, tried)), confusions, misplaced, shares, trust)


def _results(
    corpus: Corpus, tried: list[Ints], chosen: Mapping[str, list[Ints]], seed: int
) -> tuple[dict[str, Score], Ints]:
    if not tried or len(np.unique(corpus.folder[np.concatenate(tried)])) < 2:
        return {}, np.empty((0, 3), np.int64)
    rows = np.concatenate(tried)
    truth, folders = corpus.folder[rows], FolderTriples(corpus, rows)
    triples = folders.sample(folders.counts().astype(float), TRIPLES, np.random.default_rng(seed))
    scores = {}
    for method, parts in chosen.items():
        folder = corpus.folder.copy()
        folder[rows] = choice = np.concatenate(parts)
        held = linked_before(rooted(corpus.parents), folder[triples] + 1)
        satisfied = float(held.mean()) if len(held) else 1.0
        right = float(np.mean(choice == truth))
        scores[method] = Score(right, purity(truth, choice), entropy(truth, choice), satisfied)
    outcomes = Counter(zip(truth.tolist(), np.concatenate(chosen["default"]).tolist(), strict=True))
    wrong = [(true, got, count) for (true, got), count in outcomes.most_common() if true != got]
    return scores, np.array(wrong, np.int64).reshape(-1, 3)
