"""The folder classifier, which shortlists folders for a track and computes their predictors.

The predictors are a linear discriminant on the sound, the nearest examples, the folder's size, the
artist, and each source. `calibration` combines them into probabilities. A classifier is built anew
from the present folders whenever one is needed, so a move never makes it stale.
"""

from collections.abc import Sequence
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus, Floats, Ints, Mask, evenly_spaced, is_among, positions_by_label
from ..similarity import TINY, blocks, top_k
from ..weighted_space import Sparse, WeightedSpace
from .discriminant import Covariances
from .scores import (
    ARTIST,
    DISCRIMINANT,
    NEAREST,
    POOLED,
    REJECTION_PENALTY,
    SHORTLIST,
    SIZE,
    FolderScores,
)
from .shared_tokens import token_log_lift

# "classifier" uses all the predictors. "average" uses only the mean similarity to a folder, and
# "nearest" only its nearest examples, like agglomerative clustering with and without constraints.
ScoringRule: TypeAlias = Literal["classifier", "average", "nearest"]

ARTIST_SHORTLIST_WEIGHT = 4  # against 1 for a source, so that an artist's folder is shortlisted
MAX_COMPARED = 1000  # examples of a folder, besides corrections, that a query is compared with
SOFT_MAXIMUM_SHARPNESS = 15.0  # per unit of cosine; high, so that the nearest examples dominate
NEAREST_GAIN = 10.0  # nats per unit of cosine, which brings it to the scale of the discriminant
SOLE_COSINE_GAIN = 6.0  # nats per unit of cosine, under the rules that have no discriminant
USUAL_LENGTH_EXCESS = 0.2  # of a vector's log length over its folder's mean: one standard deviation
OUTLIER_PENALTY = 2.0  # closeness, in cosines, that is lost for each unit of log length beyond that


class FolderClassifier:
    """A classifier of tracks into folders, trained on the rows with a positive sample weight.

    `sample_weight` is (n,), and at least one value must be positive. `token_matrices` holds an
    (n, tokens) matrix for the artists and for each source. `covariances` are estimated from the
    examples unless they are given.
    """

    def __init__(
        self,
        corpus: Corpus,
        space: WeightedSpace,
        sample_weight: Floats,
        token_matrices: Sequence[Sparse],
        rule: ScoringRule,
        covariances: Covariances | None = None,
    ) -> None:
        self.corpus, self.space, self.sample_weight = corpus, space, sample_weight
        self.token_matrices, self._rule, self._covariances = token_matrices, rule, covariances
        self._examples = rows = np.flatnonzero(sample_weight)
        weight = sample_weight[rows]
        size = np.bincount(corpus.folder[rows], weight).astype(np.float32)
        # The classes are the folders that have examples, and a label is an index into them.
        self._folders, self._size = np.flatnonzero(size), size[size > 0]
        self._labels = labels = (np.cumsum(size > 0) - 1)[corpus.folder[rows]]
        self._usual_log_length = self._mean_log_length(rows, labels)
        means = space.sums(rows, labels, len(self._size), weight / self._size[labels])
        self._axes, self._bias = SOLE_COSINE_GAIN * means, np.zeros(len(means), np.float32)
        self._log_lifts: list[Sparse] = []
        if rule == "classifier":
            self._covariances = covariances or Covariances.estimate(
                space, rows, labels, weight, means
            )
            self._axes, self._bias = self._covariances.discriminant(means, self._size)
            share = self._size / self._size.sum()
            self._log_lifts = [
                token_log_lift(m, rows, labels, weight, share) for m in token_matrices
            ]

    def reweighted(self, sample_weight: Floats) -> Self:
        """Return a classifier for slightly different examples, reusing the covariances."""
        return type(self)(
            self.corpus,
            self.space,
            sample_weight,
            self.token_matrices,
            self._rule,
            self._covariances,
        )

    def score_each(self, rows: Ints) -> FolderScores:
        """Score the folders for each of `rows` as a separate query."""
        return self.score(rows, np.arange(len(rows)))

    def score(self, rows: Ints, query: Ints) -> FolderScores:
        """Score the folders for q queries, each of which is one track or several taken together.

        `query` gives for each of `rows` the number of its query, from 0 to q - 1.
        """
        track_count = np.bincount(query)
        query_count = len(track_count)
        share = (1 / track_count[query]).astype(np.float32)
        points = self.space.sums(rows, query, query_count, share)
        averaging = csr_array((share, (query, rows)), shape=(query_count, len(self.corpus)))
        candidates, predictors, rejected = self._shortlist(points, averaging)
        nearness, nearest_example = self._nearest_examples(points, candidates)
        if self._rule == "classifier":
            predictors[..., NEAREST] = NEAREST_GAIN * nearness
            predictors[..., SIZE] = np.log(self._size)[candidates]
        elif self._rule == "nearest":
            predictors[..., DISCRIMINANT] = SOLE_COSINE_GAIN * nearness
        predictors[..., POOLED] = predictors[..., DISCRIMINANT] * (1 - 1 / track_count)[:, None]

        artist = self.corpus.artist[rows]
        has_examples = is_among(artist, self.corpus.artist[self._examples]) & (artist >= 0)
        cosines = nearness / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), TINY)
        # A cosine ignores length, and noise or a test tone has a far longer vector than any music.
        excess = self._mean_log_length(rows, query)[:, None] - self._usual_log_length[candidates]
        outlier_penalty = OUTLIER_PENALTY * np.maximum(excess - USUAL_LENGTH_EXCESS, 0)
        return FolderScores(
            folders=self._folders[candidates],
            predictors=predictors,
            rejected=rejected,
            nearest_example=nearest_example,
            closeness=(cosines - outlier_penalty).max(axis=1),
            known_artist=np.bincount(query, has_examples) > 0,
            has_unlisted=np.full(query_count, len(self._folders) > candidates.shape[1]),
        )

    def _shortlist(self, points: Floats, averaging: Sparse) -> tuple[Ints, Floats, Mask]:
        """Choose c candidate folders for each query, by the predictors that are quick to compute.

        `points` (q, d) are the queries, and `averaging` (q, n) takes the mean of each one's rows.
        Return the (q, c) labels, the (q, c, p) predictors with the discriminant and the tokens
        filled in, and the (q, c) mask of the candidates that the user rejected.
        """
        rejections = self._rejections(averaging)
        width = min(SHORTLIST, len(self._folders))
        candidates = np.empty((len(points), width), np.int64)
        predictors = np.zeros((*candidates.shape, ARTIST + len(self.token_matrices)), np.float32)
        rejected = np.zeros(candidates.shape, bool)
        for block in blocks(len(points), len(self._folders)):
            by_sound = points[block] @ self._axes.T + self._bias
            by_tokens = [
                averaging[block] @ matrix @ log_lift
                for matrix, log_lift in zip(self.token_matrices, self._log_lifts, strict=False)
            ]
            rough_score = by_sound + np.log(self._size) / 2
            for column, table in enumerate(by_tokens, start=ARTIST):
                entries, weight = table.tocoo(), ARTIST_SHORTLIST_WEIGHT if column == ARTIST else 1
                rough_score[entries.coords] += weight * entries.data
            rough_score[rejections[block].tocoo().coords] -= REJECTION_PENALTY
            candidates[block] = top_k(rough_score, width)
            cells = np.arange(len(by_sound)).repeat(width), candidates[block].ravel()
            predictors[block, :, DISCRIMINANT] = by_sound[cells].reshape(-1, width)
            rejected[block] = rejections[block][cells].reshape(-1, width) > 0
            for column, table in enumerate(by_tokens, start=ARTIST):
                predictors[block, :, column] = table[cells].reshape(-1, width)
        return candidates, predictors, rejected

    def _mean_log_length(self, rows: Ints, labels: Ints) -> Floats:
        """Return for each label the mean log length of the weighted vectors of its `rows`."""
        return np.bincount(labels, np.log(self.space.lengths[rows])) / np.bincount(labels)

    def _rejections(self, averaging: Sparse) -> Sparse:
        """Return a (q, f) matrix that is positive where the user said "not here" of a query."""
        row, folder = self.corpus.rejected[np.isin(self.corpus.rejected[:, 1], self._folders)].T
        cells = row, np.searchsorted(self._folders, folder)
        shape = len(self.corpus), len(self._folders)
        return averaging @ csr_array((np.ones(len(row), np.float32), cells), shape=shape)

    def _nearest_examples(self, points: Floats, candidates: Ints) -> tuple[Floats, Ints]:
        """Compare (q, d) points with the examples of their (q, c) candidate folders.

        Return the (q, c) soft maximum of the cosines, and the (q, c) row of the nearest example.
        """
        nearness = np.empty(candidates.size, np.float32)
        nearest = np.empty(candidates.size, np.int64)
        needed = np.isin(self._labels, candidates)
        examples, examples_of_label = (
            self._examples[needed],
            positions_by_label(self._labels[needed]),
        )
        for label, cells in positions_by_label(candidates.ravel()).items():
            rows = examples[examples_of_label[label]]
            if len(rows) > MAX_COMPARED:
                corrections = evenly_spaced(rows[self.corpus.weight[rows] > 1], MAX_COMPARED)
                rows = np.union1d(evenly_spaced(rows, MAX_COMPARED), corrections)
            example_points = self.space.points(rows)
            share = self.sample_weight[rows] / self.sample_weight[rows].sum()
            for block in blocks(len(cells), max(example_points.shape)):
                cosines = points[cells[block] // candidates.shape[1]] @ example_points.T
                nearest[cells[block]] = rows[cosines.argmax(axis=1)]
                mean_exponential = np.exp(SOFT_MAXIMUM_SHARPNESS * cosines) @ share
                nearness[cells[block]] = np.log(mean_exponential) / SOFT_MAXIMUM_SHARPNESS
        return nearness.reshape(candidates.shape), nearest.reshape(candidates.shape)
