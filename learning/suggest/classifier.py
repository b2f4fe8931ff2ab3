"""The evidence for filing a track: a shortlist of folders, and each voter's score for them.

The voters are a shrunk linear discriminant, the nearest examples, the folder's size, and the
sources, of which the artist is the first. Nothing here is fitted that a move would make stale.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus, Floats, Ints, Mask, among, evenly, members
from ..similarity import TINY, best, blocks
from ..weighted_space import WeightedSpace
from .discriminant import Scatter
from .shared_tokens import Sparse, leanings

# "average" and "nearest" file as agglomerative clustering would, with and without constraints.
Rule: TypeAlias = Literal["classifier", "average", "nearest"]

# Columns of `Ballot.votes`. POOLED is the discriminant again, as far as a query is a whole album,
# whose mean is surer than one track. ELSEWHERE stands for all the folders not shortlisted.
DISCRIMINANT, POOLED, NEAREST, SIZE, ELSEWHERE, ARTIST = range(6)

SHORTLIST = 8  # folders that get a close look
ARTIST_PROMISE = 4  # times a source's say in the shortlist, so that an artist's folder is on it
MOST_COMPARED = 1000  # examples of one folder that a query is compared with, besides corrections
SHARPNESS = 15.0  # of the soft maximum over a folder's examples, per unit of cosine
COSINE_GAIN = 10.0  # brings a cosine to the scale of the discriminant, which is in nats
SOLE_GAIN = 6.0  # the same where a cosine takes the place of the discriminant
USUAL_EXCESS = 0.2  # by which a track's log length may pass its folder's mean: one deviation
EXTREME_COST = 2.0  # cosines of closeness for each unit beyond that
REFUSED = 30.0  # nats against a folder of which the user said "not here"


@dataclass(frozen=True, eq=False)
class FolderScores:
    """For q queries, c candidate folders and v voters."""

    folders: Ints  # (q, c)
    votes: Floats  # (q, c, v)
    refused: Mask  # (q, c)
    like: Ints  # (q, c) the nearest example in each
    closeness: Floats  # (q,) of the nearest candidate
    known: Mask  # (q,) whether the artist has filed tracks
    partial: Mask  # (q,) whether there are folders beyond the shortlist

    def __getitem__(self, which: Ints | Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))


class FolderClassifier:
    """Votes on the evidence of the rows whose `mass` is positive, of which there must be one."""

    def __init__(
        self,
        corpus: Corpus,
        weighted_space: WeightedSpace,
        mass: Floats,
        matrices: Sequence[Sparse],
        rule: Rule,
        scatter: Scatter | None = None,
    ) -> None:
        self.corpus, self.weighted_space, self.mass = corpus, weighted_space, mass
        self.matrices, self.rule, self.scatter = matrices, rule, scatter
        self.rows = rows = np.flatnonzero(mass)
        size = np.bincount(corpus.folder[rows], mass[rows]).astype(np.float32)
        self.folders, self.size = np.flatnonzero(size), size[size > 0]
        self.label = label = (np.cumsum(size > 0) - 1)[corpus.folder[rows]]
        self.usual_length = self._log_length(rows, label)
        means = weighted_space.sums(rows, label, len(self.size), mass[rows] / self.size[label])
        self.axes, self.bias = SOLE_GAIN * means, np.zeros(len(means), np.float32)
        self.leanings: list[Sparse] = []
        if rule == "classifier":
            self.scatter = scatter or Scatter.of(weighted_space, rows, label, mass[rows], means)
            self.axes, self.bias = self.scatter.discriminant(means, self.size)
            share = self.size / self.size.sum()
            self.leanings = [leanings(m, rows, label, mass[rows], share) for m in matrices]

    def of(self, mass: Floats) -> Self:
        """Return the voters for nearly the same examples, which have the same scatter."""
        return type(self)(
            self.corpus, self.weighted_space, mass, self.matrices, self.rule, self.scatter
        )

    def vote(self, rows: Ints, query: Ints) -> FolderScores:
        """Poll the queries 0, 1, 2…, each of which is the `rows` that have its number."""
        tracks = np.bincount(query)
        share = (1 / tracks[query]).astype(np.float32)
        points = self.weighted_space.sums(rows, query, len(tracks), share)
        pool = csr_array((share, (query, rows)), shape=(len(tracks), len(self.corpus)))
        refusals = self._refusals(pool)
        width = min(SHORTLIST, len(self.folders))
        chosen = np.empty((len(tracks), width), np.int64)
        votes = np.zeros((len(tracks), width, ARTIST + len(self.matrices)), np.float32)
        refused = np.zeros(chosen.shape, bool)
        for block in blocks(len(tracks), len(self.folders)):
            sound = points[block] @ self.axes.T + self.bias
            said = [
                pool[block] @ matrix @ leaning
                for matrix, leaning in zip(self.matrices, self.leanings, strict=False)
            ]
            promise = sound + np.log(self.size) / 2
            for strength, table in zip((ARTIST_PROMISE, *[1] * len(said)), said, strict=False):
                entries = table.tocoo()
                promise[entries.coords] += strength * entries.data
            promise[refusals[block].tocoo().coords] -= REFUSED
            chosen[block] = best(promise, width)
            at = np.arange(len(sound)).repeat(width), chosen[block].ravel()
            votes[block, :, DISCRIMINANT] = sound[at].reshape(-1, width)
            refused[block] = refusals[block][at].reshape(-1, width) > 0
            for voter, table in enumerate(said, start=ARTIST):
                votes[block, :, voter] = table[at].reshape(-1, width)
        nearness, like = self._nearest(points, chosen)
        if self.rule == "classifier":
            votes[..., NEAREST] = COSINE_GAIN * nearness
            votes[..., SIZE] = np.log(self.size)[chosen]
        elif self.rule == "nearest":
            votes[..., DISCRIMINANT] = SOLE_GAIN * nearness
        votes[..., POOLED] = votes[..., DISCRIMINANT] * (1 - 1 / tracks)[:, None]
        artist = self.corpus.artist[rows]
        known = np.bincount(query, among(artist, self.corpus.artist[self.rows]) & (artist >= 0)) > 0
        partial = np.full(len(tracks), len(self.folders) > width)
        closeness = nearness / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), TINY)
        # A cosine cannot see that noise or a test tone is far more extreme than any music.
        excess = self._log_length(rows, query)[:, None] - self.usual_length[chosen]
        closeness = (closeness - EXTREME_COST * np.maximum(excess - USUAL_EXCESS, 0)).max(axis=1)
        return FolderScores(self.folders[chosen], votes, refused, like, closeness, known, partial)

    def _log_length(self, rows: Ints, labels: Ints) -> Floats:
        return np.bincount(labels, np.log(self.weighted_space.lengths[rows])) / np.bincount(labels)

    def _refusals(self, pool: Sparse) -> Sparse:
        row, folder = self.corpus.rejected[np.isin(self.corpus.rejected[:, 1], self.folders)].T
        where = row, np.searchsorted(self.folders, folder)
        shape = len(self.corpus), len(self.folders)
        return pool @ csr_array((np.ones(len(row), np.float32), where), shape=shape)

    def _nearest(self, points: Floats, chosen: Ints) -> tuple[Floats, Ints]:
        """Return the soft maximum of the cosines to each candidate's examples, and the nearest."""
        nearness, like = np.empty(chosen.size, np.float32), np.empty(chosen.size, np.int64)
        wanted = np.isin(self.label, chosen)
        their_rows, theirs = self.rows[wanted], members(self.label[wanted])
        for folder, cells in members(chosen.ravel()).items():
            rows = their_rows[theirs[folder]]
            if len(rows) > MOST_COMPARED:
                corrections = rows[self.corpus.weight[rows] > 1]
                rows = np.union1d(evenly(rows, MOST_COMPARED), evenly(corrections, MOST_COMPARED))
            examples, mass = (
                self.weighted_space.points(rows),
                self.mass[rows] / self.mass[rows].sum(),
            )
            for block in blocks(len(cells), max(examples.shape)):
                cosines = points[cells[block] // chosen.shape[1]] @ examples.T
                like[cells[block]] = rows[cosines.argmax(axis=1)]
                nearness[cells[block]] = np.log(np.exp(SHARPNESS * cosines) @ mass) / SHARPNESS
        return nearness.reshape(chosen.shape), like.reshape(chosen.shape)
