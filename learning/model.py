"""What a view has learned, small enough to store and free of any row or folder index."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .corpus import Facet, Floats
from .similarity import blocks, unit_length


@dataclass(frozen=True, eq=False)
class Calibration:
    """Turns votes into confidences. Row 0 of `coefficients` is for new artists, 1 for known."""

    coefficients: Floats  # (2, voters)
    closeness: float  # how close a track that belongs in some folder typically is to it
    spread: float  # and the standard deviation of that


@dataclass(frozen=True, eq=False)
class Model:
    """A view's metric and calibration. Its space is the sound's columns, then the sources'."""

    facets: tuple[Facet, ...]  # of the space
    weights: Floats  # (d',) the weighted cosine over the space is the view's similarity
    offset: Floats  # (d,) taken from the sound's columns,
    scale: Floats  # (d,) which are then divided by this
    unit_facets: bool  # whether each facet then gets one length, which gives equation 6
    calibration: Calibration  # for the quick path, which sees no sources
    trust: Mapping[str, float]  # in each source, from 0 to 1
    evidence: float  # the weight of the constraints behind the metric, which a nudge must match

    @property
    def sound(self) -> tuple[Facet, ...]:
        return tuple(facet for facet in self.facets if facet.columns.stop <= len(self.offset))

    def facet_shares(self) -> dict[str, float]:
        """Return each facet's share of the similarity; they sum to 1."""
        total = float(self.weights.sum())
        return {f.name: float(self.weights[f.columns].sum()) / total for f in self.facets}

    def source_weights(self) -> dict[str, float]:
        """Return how far each source agrees with the folders, from 0 (ignored) to 1."""
        return dict(self.trust)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return arrays that `numpy.savez` stores without pickling."""
        return {
            "facet_names": np.array([facet.name for facet in self.facets], str),
            "facet_columns": np.array([(f.columns.start, f.columns.stop) for f in self.facets]),
            "facet_weights": np.array([facet.weight for facet in self.facets]),
            "weights": self.weights,
            "offset": self.offset,
            "scale": self.scale,
            "unit_facets": np.array(self.unit_facets),
            "coefficients": self.calibration.coefficients,
            "closeness": np.array([self.calibration.closeness, self.calibration.spread]),
            "source_names": np.array(list(self.trust), str),
            "trust": np.array(list(self.trust.values())),
            "evidence": np.array(self.evidence),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        def rows(*names: str) -> "zip[tuple[Any, ...]]":
            return zip(*(arrays[name].tolist() for name in names), strict=True)

        described = rows("facet_names", "facet_columns", "facet_weights")
        return cls(
            facets=tuple(Facet(name, slice(*span), weight) for name, span, weight in described),
            weights=arrays["weights"],
            offset=arrays["offset"],
            scale=arrays["scale"],
            unit_facets=bool(arrays["unit_facets"]),
            calibration=Calibration(arrays["coefficients"], *arrays["closeness"].tolist()),
            trust=dict(rows("source_names", "trust")),
            evidence=float(arrays["evidence"]),
        )


def embed(model: Model, vectors: Floats) -> Floats:
    """Return the rows of the space for (n, d) descriptions. The sources' columns are zero."""
    space = np.zeros((len(vectors), len(model.weights)), np.float32)
    for block in blocks(*vectors.shape):
        sound = (vectors[block] - model.offset) / model.scale
        for facet in model.sound if model.unit_facets else ():
            sound[:, facet.columns] = unit_length(sound[:, facet.columns]) * np.sqrt(facet.width)
        space[block, : len(model.offset)] = sound
    return space
