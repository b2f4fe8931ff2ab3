"""Questions about a learned view that change nothing: constraints, flat groups, accuracy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..audio.facets import FACET_VERSIONS
from ..conventions.spelling import fold
from ..learning import evaluation, questions
from ..learning.constraints import audit_triples
from ..learning.corpus import PAPER_FACET, members, starting_weights
from ..learning.flat import GroupingError, flat_grouping
from ..storage.database import Database
from ..storage.derived.views import View
from ..storage.errors import TunetreeError
from ..storage.queries import tracks
from ..storage.user_data.lessons import Lesson
from .groups import name_for_tracks, sample_of, trait_shares
from .model import (
    StoredModel,
    ViewData,
    corpus_in_model_space,
    facets_of,
    read_corpus,
    read_features,
)
from .options import Options

# Triples that are tested, which gives the satisfied share to within a point.
AUDITED = 5000


@dataclass(frozen=True)
class Audit:
    count: int
    satisfied: float
    sample: list[tuple[int, int, int, bool]]  # the first is closer to the second than to the third


@dataclass(frozen=True)
class Evaluation:
    scores: Mapping[str, evaluation.Score]
    held_out: int
    confusions: list[tuple[str, str, int]]  # a folder, the one it was taken for, and how often
    misplaced: list[tuple[int, str]]  # a track, and the folder that fits better
    facets: Mapping[str, float]
    sources: Mapping[str, float]


def audit(db: Database, view: View, about: Sequence[int] | None, shown: int) -> Audit:
    with db.reading():
        view_data = ViewData(db, view)
    corpus = view_data.corpus(np.empty((len(view_data.ids), 0), np.float32), ())
    rows = None if about is None else view_data.rows(about)
    found = audit_triples(corpus, view_data.tree(), rows, samples=AUDITED, seed=0)
    triples = zip(view_data.ids[found.triples[:shown]].tolist(), found.held.tolist(), strict=False)
    return Audit(found.count, found.satisfied, [(a, b, c, held) for (a, b, c), held in triples])


def flat_groups(
    db: Database,
    view: View,
    stored_model: StoredModel,
    k: int,
    *,
    extra: Sequence[Lesson],
    method: str,
    paper_features: bool,
    seed: int,
) -> list[tuple[str, list[int]]]:
    """Return k named groups, largest first."""
    with db.reading():
        view_data = ViewData(db, view, extra)
        corpus, weights = corpus_in_model_space(view_data, stored_model), stored_model.weights
        if paper_features:
            vectors, _ = read_features(
                db, view_data.ids, {PAPER_FACET: FACET_VERSIONS[PAPER_FACET]}
            )
            corpus = view_data.corpus(vectors, facets_of([PAPER_FACET]))
            weights = starting_weights(corpus.facets)
    try:
        labels = flat_grouping(corpus, weights, k, method=method, seed=seed)
    except GroupingError as error:
        raise TunetreeError(f"{error}; choose K from 1 to {len(corpus)}") from error
    around = trait_shares(tracks.by_ids(db, sample_of(view_data.ids.tolist())))
    named: dict[str, tuple[str, list[int]]] = {}
    for rows in sorted(members(labels).values(), key=len, reverse=True):
        ids = view_data.ids[rows].tolist()
        label = name_for_tracks(tracks.by_ids(db, sample_of(ids)), around, named)
        named[fold(label)] = label, ids
    return list(named.values())


def best_questions(
    db: Database, view: View, stored_model: StoredModel, count: int, seed: int
) -> list[list[int]]:
    with db.reading():
        view_data = ViewData(db, view)
    rows = questions.choose(
        corpus_in_model_space(view_data, stored_model), stored_model.weights, count, seed=seed
    )
    return [view_data.ids[triple].tolist() for triple in rows]


def evaluate(db: Database, view: View, options: Options, seed: int) -> Evaluation:
    with db.reading():
        view_data = ViewData(db, view)
        corpus, _ = read_corpus(db, view_data, options)
    found = evaluation.evaluate(corpus, seed=seed)
    paths = [own.path for own in view_data.user_groups.by_key.values()]
    return Evaluation(
        scores=found.scores,
        held_out=found.held_out,
        confusions=[(paths[a], paths[b], count) for a, b, count in found.confusions.tolist()],
        misplaced=[(int(view_data.ids[row]), paths[to]) for row, to in found.misplaced.tolist()],
        facets=found.facet_shares,
        sources=found.source_weights,
    )
