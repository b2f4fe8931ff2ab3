"""Questions about a learned view that change nothing: constraints, flat groups, accuracy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..learning import constraints, evaluation, grouping, questions
from ..learning.corpus import PAPER_FACET, Corpus, members, starting_weights
from ..storage import tracks
from ..storage.database import Database
from ..storage.errors import TunetreeError
from ..storage.lessons import Lesson
from ..storage.spelling import fold
from ..storage.views import View
from . import character
from .generations import VERSIONS, Generation
from .options import Options
from .relearn import read_corpus
from .snapshot import Snapshot, facets_of, read_vectors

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


def _corpus(snapshot: Snapshot, generation: Generation) -> Corpus:
    space = generation.space(rows=int(snapshot.ids.max(initial=0)) + 1)
    return snapshot.corpus(space[snapshot.ids], generation.model.facets)


def audit(db: Database, view: View, about: Sequence[int] | None, shown: int) -> Audit:
    with db.reading():
        snapshot = Snapshot(db, view)
    corpus = snapshot.corpus(np.empty((len(snapshot.ids), 0), np.float32), ())
    rows = None if about is None else snapshot.rows(about)
    found = constraints.audit(corpus, snapshot.tree(), rows, samples=AUDITED, seed=0)
    triples = zip(snapshot.ids[found.triples[:shown]].tolist(), found.held.tolist(), strict=False)
    return Audit(found.count, found.satisfied, [(a, b, c, held) for (a, b, c), held in triples])


def flat_groups(
    db: Database,
    view: View,
    generation: Generation,
    k: int,
    *,
    extra: Sequence[Lesson],
    method: str,
    paper_features: bool,
    seed: int,
) -> list[tuple[str, list[int]]]:
    """Return k named groups, largest first."""
    with db.reading():
        snapshot = Snapshot(db, view, extra)
        corpus, weights = _corpus(snapshot, generation), generation.weights
        if paper_features:
            vectors, _ = read_vectors(db, snapshot.ids, {PAPER_FACET: VERSIONS[PAPER_FACET]})
            corpus = snapshot.corpus(vectors, facets_of([PAPER_FACET]))
            weights = starting_weights(corpus.facets)
    try:
        labels = grouping.group(corpus, weights, k, method=method, seed=seed)
    except grouping.GroupingError as error:
        raise TunetreeError(f"{error}; choose K from 1 to {len(corpus)}") from error
    around = character.profile(tracks.by_ids(db, character.sampled(snapshot.ids.tolist())))
    named: dict[str, tuple[str, list[int]]] = {}
    for rows in sorted(members(labels).values(), key=len, reverse=True):
        ids = snapshot.ids[rows].tolist()
        name = character.name(tracks.by_ids(db, character.sampled(ids)), around, named)
        named[fold(name)] = name, ids
    return list(named.values())


def best_questions(
    db: Database, view: View, generation: Generation, count: int, seed: int
) -> list[list[int]]:
    with db.reading():
        snapshot = Snapshot(db, view)
    rows = questions.choose(_corpus(snapshot, generation), generation.weights, count, seed=seed)
    return [snapshot.ids[triple].tolist() for triple in rows]


def evaluate(db: Database, view: View, options: Options, seed: int) -> Evaluation:
    with db.reading():
        snapshot = Snapshot(db, view)
        corpus, _ = read_corpus(db, snapshot, options)
    found = evaluation.evaluate(corpus, seed=seed)
    paths = [own.path for own in snapshot.destinations.by_key.values()]
    return Evaluation(
        scores=found.scores,
        held_out=found.held_out,
        confusions=[(paths[a], paths[b], count) for a, b, count in found.confusions.tolist()],
        misplaced=[(int(snapshot.ids[row]), paths[to]) for row, to in found.misplaced.tolist()],
        facets=found.facet_shares,
        sources=found.source_weights,
    )
