"""Suggestions for unfiled tracks, and the folder under which the learned view shows each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import Corpus, Facet, Floats, Ints, Mask, classes
from ..model import Calibration
from ..similarity import best, blocks
from .calibration import chances, fit
from .classifier import ARTIST, FolderClassifier, FolderScores

SUGGESTED = 3
UNSEEN = -2  # the previous folder of a row that had no place yet
LEAST_FIT = 0.35  # below it a track is shown in a new group, and not under its suggested folder
# A track stays in its previous folder's group unless another is likelier by this factor, and
# changes between a folder and none only if the fit is this far from LEAST_FIT.
CLEARLY_LIKELIER = 2.0
CLEAR_FIT = 0.2
WORTH_NAMING = 0.1  # nats that a source must add to a folder to be given as the reason
POLL_WIDTH = 100  # numbers a query costs; it sets how many are polled at once


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Up to three folders for each of u rows, best first, padded with -1."""

    rows: Ints  # (u,)
    folders: Ints  # (u, 3)
    confidence: Floats  # (u, 3)
    like: Ints  # (u, 3) the most similar filed row of that folder
    evidence: Ints  # (u, 3) what counted most, as an index into `evidence_names`
    evidence_names: tuple[str, ...]

    def __getitem__(self, which: Mask) -> "Suggestions":
        return Suggestions(
            self.rows[which],
            self.folders[which],
            self.confidence[which],
            self.like[which],
            self.evidence[which],
            self.evidence_names,
        )


def settled_folders(corpus: Corpus) -> Ints:
    """Return each row's folder, or else that of a filed copy, or else -1."""
    of_copy = np.full(len(corpus), -1)
    np.maximum.at(of_copy, corpus.copies, corpus.folder)
    return np.where(corpus.folder >= 0, corpus.folder, of_copy[corpus.copies])


def suggest(
    classifier: FolderClassifier | None,
    calibration: Calibration,
    facets: Sequence[Facet],
    source_names: Sequence[str],
    rows: Ints,
    before: Ints,
) -> tuple[Suggestions, Ints]:
    """Return suggestions for `rows`, and for each the folder that it belongs under, or -1.

    `before` gives the same from the previous tree, or UNSEEN. No electorate means no examples.
    """
    names = (*(facet.name for facet in facets), "artist", *source_names)
    folders, like, evidence = np.full((3, len(rows), SUGGESTED), -1)
    confidence, home = np.zeros(folders.shape, np.float32), np.full(len(rows), -1)
    if classifier is None:
        return Suggestions(rows[:0], folders[:0], confidence[:0], like[:0], like[:0], names), home
    unit = classes(classifier.corpus.bundles[rows])
    for block in blocks(unit.max(initial=-1) + 1, POLL_WIDTH):
        at = np.flatnonzero((unit >= block.start) & (unit < block.stop))
        query = unit[at] - block.start
        scores = classifier.vote(rows[at], query)
        was = np.full(len(scores.folders), UNSEEN)
        np.maximum.at(was, query, before[at])
        order, chance = _ranking(scores, chances(scores, calibration), was)
        fits = fit(scores, calibration)
        needed = LEAST_FIT + CLEAR_FIT * ((was == -1).astype(int) - (was >= 0))
        shown, pick = slice(order.shape[1]), (query[:, None], order[query])
        folders[at, shown], like[at, shown] = scores.folders[pick], scores.like[pick]
        confidence[at, shown] = (chance * fits[:, None])[query]
        welcome = (fits >= needed)[query] & ~scores.refused[pick][:, 0]
        home[at] = np.where(welcome, folders[at, 0], -1)
        voter = _strongest_voter(scores, calibration)[pick]
        facet = _strongest_facet(classifier, facets, rows[at], like[at, shown])
        evidence[at, shown] = np.where(voter >= 0, len(facets) + voter, facet)
        # A refused folder is offered only to a track that has no other.
        dropped, place = np.nonzero(scores.refused[pick][:, 1:])
        for table in (folders, like, evidence):
            table[at[dropped], place + 1] = -1
    return Suggestions(rows, folders, confidence, like, evidence, names), home


def _ranking(scores: FolderScores, chance: Floats, was: Ints) -> tuple[Ints, Floats]:
    """Return the best candidates and their chances, with the previous folder first in a near tie.

    The folders that it overtakes share their chances with it, so the order still reads downwards.
    """
    order = best(
        chance * np.where(scores.folders == was[:, None], CLEARLY_LIKELIER, 1) - scores.refused,
        SUGGESTED,
    )
    ranked = np.take_along_axis(chance, order, axis=1)
    tied = ranked >= ranked[:, :1]
    shared = (ranked * tied).sum(axis=1, keepdims=True) / tied.sum(axis=1, keepdims=True)
    return order, -np.sort(-np.where(tied, shared, ranked), axis=1)


def _strongest_voter(scores: FolderScores, calibration: Calibration) -> Ints:
    """Return (q, c): the source that speaks most for each candidate, or -1 if the sound does."""
    pull = scores.votes * calibration.coefficients[scores.known.astype(int), None]
    pull -= pull.mean(axis=1, keepdims=True)
    sound = np.maximum(pull[..., :ARTIST].sum(axis=2, keepdims=True), WORTH_NAMING)
    return np.asarray(np.concatenate([sound, pull[..., ARTIST:]], axis=2).argmax(axis=2) - 1)


def _strongest_facet(
    classifier: FolderClassifier, facets: Sequence[Facet], rows: Ints, like: Ints
) -> Ints:
    """Return the facet that adds most to the similarity of each row to each of its `like`."""
    strongest = np.empty(like.shape, np.int64)
    weighted_space = classifier.weighted_space
    for block in blocks(len(rows), SUGGESTED * len(weighted_space.weights)):
        products = (
            weighted_space.space[like[block]]
            * (weighted_space.space[rows[block]] * weighted_space.weights)[:, None]
        )
        strongest[block] = np.argmax([products[..., f.columns].sum(axis=2) for f in facets], axis=0)
    return strongest
