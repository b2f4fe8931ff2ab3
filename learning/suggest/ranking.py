"""Ranking the folders for unfiled tracks, and choosing the one under which a view shows each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import Facet, Floats, Ints, Mask, dense_labels
from ..hierarchy import NOT_IN_TREE
from ..model import Calibration
from ..similarity import blocks, top_k
from ..weighted_space import WeightedSpace
from .calibration import any_folder_probability, folder_probabilities
from .classifier import FolderClassifier
from .scores import ARTIST, FolderScores

SUGGESTIONS_PER_TRACK = 3
# A track is shown under its suggested folder if the probability that any folder fits it is at least
# this. Otherwise it is shown in a group outside the folders.
MIN_FIT = 0.35
# These two keep tracks from moving back and forth between relearnings (hysteresis).
PREVIOUS_FOLDER_FACTOR = (
    2.0  # times as probable that another folder must be to replace the previous
)
FIT_MARGIN = 0.2  # by which the probability must pass MIN_FIT to enter or leave the folders
MIN_REASON_NATS = 0.1  # that the artist or a source must add to a folder to be given as the reason
VALUES_PER_QUERY = 100  # a rough size of one query's scores, which sets the size of a batch


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Up to three suggested folders for each of u rows, best first and padded with -1.

    Indexing with a (u,) mask selects some of the rows.
    """

    rows: Ints  # (u,)
    folders: Ints  # (u, 3)
    confidence: Floats  # (u, 3) the probability that the folder is right
    like: Ints  # (u, 3) the most similar filed row of that folder
    evidence: Ints  # (u, 3) what counted most, as an index into `evidence_names`
    evidence_names: tuple[str, ...]  # the facets, "artist", and the sources

    def __getitem__(self, selected: Mask) -> "Suggestions":
        return Suggestions(
            self.rows[selected],
            self.folders[selected],
            self.confidence[selected],
            self.like[selected],
            self.evidence[selected],
            self.evidence_names,
        )


def suggest_folders(
    classifier: FolderClassifier | None,
    calibration: Calibration,
    facets: Sequence[Facet],
    source_names: Sequence[str],
    rows: Ints,
    previous_folder: Ints,
) -> tuple[Suggestions, Ints]:
    """Return suggestions for u unfiled `rows`, and the (u,) folder to show each under, or -1.

    `previous_folder` (u,) is the folder that each was shown under, -1 for none, or NOT_IN_TREE.
    The rows of one bundle, such as an album, get the same folders. If `classifier` is None, as when
    every folder is empty, there are no suggestions.
    """
    names = (*(facet.name for facet in facets), "artist", *source_names)
    folders, like, evidence = np.full((3, len(rows), SUGGESTIONS_PER_TRACK), -1)
    confidence, shown_under = np.zeros(folders.shape, np.float32), np.full(len(rows), -1)
    if classifier is None:
        empty = Suggestions(rows[:0], folders[:0], confidence[:0], like[:0], evidence[:0], names)
        return empty, shown_under
    bundle = dense_labels(classifier.corpus.bundle_index[rows])
    for block in blocks(bundle.max(initial=-1) + 1, VALUES_PER_QUERY):
        batch = np.flatnonzero((bundle >= block.start) & (bundle < block.stop))
        query = bundle[batch] - block.start
        scores = classifier.score(rows[batch], query)
        previous = np.full(len(scores.folders), NOT_IN_TREE)
        np.maximum.at(previous, query, previous_folder[batch])
        order, probability = _rank(scores, folder_probabilities(scores, calibration), previous)
        fit = any_folder_probability(scores, calibration)

        # `ranked` selects from a (q, c) table the best candidates of each row of the batch.
        ranked, cells = (query[:, None], order[query]), (batch, slice(order.shape[1]))
        folders[cells], like[cells] = scores.folders[ranked], scores.nearest_example[ranked]
        confidence[cells] = (probability * fit[:, None])[query]
        source = _strongest_source(scores, calibration)[ranked]
        facet = _strongest_facet(classifier.space, facets, rows[batch], like[cells])
        evidence[cells] = np.where(source >= 0, len(facets) + source, facet)

        rejected = scores.rejected[ranked]
        needed_fit = MIN_FIT + FIT_MARGIN * ((previous == -1).astype(int) - (previous >= 0))
        fits_first = (fit >= needed_fit)[query] & ~rejected[:, 0]
        shown_under[batch] = np.where(fits_first, folders[batch, 0], -1)
        # A rejected folder is suggested only to a track that has no other.
        position, rank = np.nonzero(rejected[:, 1:])
        for table in (folders, like, evidence):
            table[batch[position], rank + 1] = -1
    return Suggestions(rows, folders, confidence, like, evidence, names), shown_under


def _rank(scores: FolderScores, probability: Floats, previous: Ints) -> tuple[Ints, Floats]:
    """Return the (q, 3) indices of each query's best candidates, and their probabilities.

    In a near tie the query's `previous` folder comes first. It and the folders that it overtakes
    then get the mean of their probabilities, so that these still descend.
    """
    bonus = np.where(scores.folders == previous[:, None], PREVIOUS_FOLDER_FACTOR, 1)
    order = top_k(probability * bonus - scores.rejected, SUGGESTIONS_PER_TRACK)
    ranked = np.take_along_axis(probability, order, axis=1)
    tied = ranked >= ranked[:, :1]
    mean_of_tied = (ranked * tied).sum(axis=1, keepdims=True) / tied.sum(axis=1, keepdims=True)
    return order, -np.sort(-np.where(tied, mean_of_tied, ranked), axis=1)


def _strongest_source(scores: FolderScores, calibration: Calibration) -> Ints:
    """Return (q, c): what adds most to each candidate's logit, compared with the other candidates.

    It is -1 for the sound, 0 for the artist, and i + 1 for source i.
    """
    terms = scores.predictors * calibration.coefficients[scores.known_artist.astype(int), None]
    terms -= terms.mean(axis=1, keepdims=True)
    sound = np.maximum(terms[..., :ARTIST].sum(axis=2, keepdims=True), MIN_REASON_NATS)
    return np.asarray(np.concatenate([sound, terms[..., ARTIST:]], axis=2).argmax(axis=2) - 1)


def _strongest_facet(
    space: WeightedSpace, facets: Sequence[Facet], rows: Ints, examples: Ints
) -> Ints:
    """Return the facet that adds most to the similarity of (u,) rows to their (u, 3) `examples`."""
    strongest = np.empty(examples.shape, np.int64)
    for block in blocks(len(rows), SUGGESTIONS_PER_TRACK * len(space.weights)):
        weighted = space.vectors[rows[block]] * space.weights
        products = space.vectors[examples[block]] * weighted[:, None]
        strongest[block] = np.argmax([products[..., f.columns].sum(axis=2) for f in facets], axis=0)
    return strongest
