"""All that the learner is told about a library, as arrays with a row for each described track."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = Ints | list[int] | tuple[int, ...]

PAPER_FACET = "paper"  # the k-means paper's features, the one facet that arrives unstandardised


@dataclass(frozen=True)
class Facet:
    """A named family of columns, and its weight in the similarity before anything is taught."""

    name: str
    columns: slice
    weight: float

    @property
    def width(self) -> int:
        return int(self.columns.stop - self.columns.start)


@dataclass(frozen=True, eq=False)
class Source:
    """Evidence other than sound, as (row, token, weight) entries: rows that share a token attract.

    `facet` names the facet under which it enters the similarity.
    """

    name: str
    facet: str
    rows: Ints
    tokens: Ints
    weights: Floats


@dataclass(frozen=True)
class Answer:
    """`closer` (a, b, c), `together` (a, b) or `apart` (a, b).

    A binding answer is obeyed in the tree unless folders or newer answers contradict it.
    Every answer trains the metric.
    """

    kind: Literal["closer", "together", "apart"]
    rows: tuple[int, ...]
    weight: float = 1.0
    binding: bool = True


@dataclass(frozen=True, eq=False)
class Corpus:
    """n tracks in f taste folders. An index or id of -1 means none; ids last from call to call."""

    vectors: Floats  # (n, d)
    facets: tuple[Facet, ...]
    parents: Ints  # (f,) each folder's parent, parents before children
    folder: Ints  # (n,) the folder that directly holds the row
    weight: Floats  # (n,) 0 must not train or count, 1 is standing layout, more is a correction
    album: Ints  # (n,) one album counts as about one example
    unit: Ints  # (n,) the unfiled rows of one unit are placed and suggested as one
    artist: Ints  # (n,)
    recording: Ints  # (n,) equal for copies
    rejected: Ints  # (r, 2) of (row, folder): "not here"
    answers: tuple[Answer, ...]  # oldest first
    sources: tuple[Source, ...] = ()

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def teaching(self) -> Mask:
        """Which rows the user has filed, as opposed to left or let be filed by a guess."""
        return (self.folder >= 0) & (self.weight > 0)

    @cached_property
    def copies(self) -> Ints:
        """The recordings, numbered from 0."""
        return classes(self.recording)

    @cached_property
    def albums(self) -> Ints:
        """The albums, numbered from 0; a recording without one counts as its own."""
        return classes(self.album, self.recording)

    @cached_property
    def artists(self) -> Ints:
        """The artists, numbered from 0; where one is unknown, the album stands in."""
        return classes(self.artist, self.albums)

    @cached_property
    def bundles(self) -> Ints:
        """The sets of rows that are placed as one, numbered from 0: units, else copies."""
        return classes(self.unit, self.recording)


def starting_weights(facets: tuple[Facet, ...]) -> Floats:
    """Return the (d,) column weights of the untaught similarity."""
    weights = np.zeros(max(facet.columns.stop for facet in facets), np.float32)
    for facet in facets:
        weights[facet.columns] = facet.weight / facet.width
    return weights


def standardisation(corpus: Corpus) -> tuple[Floats, Floats]:
    """Return the (d,) offset and scale that standardise the columns which do not arrive so."""
    offset = np.zeros(corpus.vectors.shape[1], np.float32)
    scale = np.ones_like(offset)
    for facet in corpus.facets:
        raw = corpus.vectors[:, facet.columns]
        if facet.name == PAPER_FACET and (raw != raw[:1]).any():
            spread = raw.std(axis=0, dtype=np.float64)
            offset[facet.columns] = raw.mean(axis=0, dtype=np.float64)
            scale[facet.columns] = np.where(spread > 0, spread, 1)
    return offset, scale


def classes(*ids: Ints) -> Ints:
    """Number rows from 0 by the first of `ids` that is known; a row with none stands alone."""
    number, open_rows, used = np.empty(len(ids[0]), np.int64), np.arange(len(ids[0])), 0
    for column in ids:
        known = column[open_rows] >= 0
        names, dense = np.unique(column[open_rows[known]], return_inverse=True)
        number[open_rows[known]] = used + dense
        open_rows, used = open_rows[~known], used + len(names)
    number[open_rows] = used + np.arange(len(open_rows))
    return number


def among(values: Ints, pool: Ints) -> Mask:
    """Say which `values` are in `pool`. For a large pool this is many times as fast as `isin`."""
    pool = np.sort(pool)
    return np.searchsorted(pool, values, "right") > np.searchsorted(pool, values)


def evenly(rows: Ints, count: int) -> Ints:
    """Return at most `count` of `rows`, evenly spaced."""
    return rows[:: -(-len(rows) // count) or 1]


def members(labels: Ints) -> dict[int, Ints]:
    """Return the positions that hold each label."""
    order = np.argsort(labels, kind="stable")
    found, starts = np.unique(labels[order], return_index=True)
    return dict(zip(found.tolist(), np.split(order, starts[1:]), strict=False))
