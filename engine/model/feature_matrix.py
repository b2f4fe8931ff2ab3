"""Reading the stored features of tracks into one matrix, with the facets side by side."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ...audio.facets import FACET_WEIGHTS, FACET_WIDTHS
from ...learning.corpus import Facet
from ...storage.database import Database
from ...storage.queries import arrays
from ...storage.queries.arrays import Ids
from .vector_file import Vectors


class FeatureMatrix(NamedTuple):
    """The features of some tracks. Where a track lacks a facet, those columns are zero."""

    vectors: Vectors  # (tracks, the sum of the facets' widths)
    complete_facets: list[str]  # the names of the facets that every track has


def facets_of(names: Iterable[str]) -> tuple[Facet, ...]:
    """Return the named facets with their starting weights and their columns, in the given order."""
    facets, start = [], 0
    for name in names:
        columns = slice(start, start + FACET_WIDTHS[name])
        facets.append(Facet(name, columns, FACET_WEIGHTS.get(name, 1.0)))
        start = columns.stop
    return tuple(facets)


def read_features(db: Database, ids: Ids, facet_versions: Mapping[str, int]) -> FeatureMatrix:
    """Read the given version of each facet, with a row for each of the ascending track ids."""
    facets = facets_of(facet_versions)
    vectors = np.zeros((len(ids), facets[-1].columns.stop), np.float32)
    complete = []
    for facet in facets:
        version, columns = facet_versions[facet.name], vectors[:, facet.columns]
        if arrays.read_vectors(db, ids, facet.name, version, columns) == len(ids):
            complete.append(facet.name)
    return FeatureMatrix(vectors, complete)
