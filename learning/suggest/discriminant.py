"""A shrunk linear discriminant: how much likelier a sound is in a folder than in the library."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..corpus import Floats, Ints, evenly
from ..similarity import TINY
from ..weighted_space import WeightedSpace

SAMPLE = 4000  # rows from which a covariance is estimated: twenty for each column
SHRINKAGE = 2.0  # added to the within-folder covariance, in units of its mean eigenvalue
CENTROID_DOUBT = 1.0  # examples' worth of belief that a folder is like the whole library
RELIABLE_FOLDER = 10.0  # examples a folder at which the discriminant has half its full say


@dataclass(frozen=True, eq=False)
class Scatter:
    """How tracks vary within folders, and across the whole library."""

    precision: Floats  # (d, d) the inverse of the shrunk covariance within folders
    centre: Floats  # (d,) of the library
    covariance: Floats  # (d, d) of the library

    @classmethod
    def of(
        cls, weighted_space: WeightedSpace, rows: Ints, label: Ints, mass: Floats, means: Floats
    ) -> Self:
        """Estimate it from example `rows`, each with a mass and the index of its folder's mean."""
        at = evenly(np.arange(len(rows)), SAMPLE)
        residuals = (weighted_space.points(rows[at]) - means[label[at]]) * np.sqrt(mass[at])[
            :, None
        ]
        within = (residuals.T @ residuals).astype(np.float64)
        within *= np.count_nonzero(weighted_space.weights) / max(np.trace(within), 1e-3)
        precision = np.linalg.inv(within + SHRINKAGE * np.eye(len(within))).astype(np.float32)
        library = weighted_space.points(evenly(np.arange(len(weighted_space.space)), SAMPLE))
        centre = library.mean(axis=0)
        library -= centre
        return cls(precision, centre, library.T @ library / len(library))

    def discriminant(self, means: Floats, size: Floats) -> tuple[Floats, Floats]:
        """Return (f, d) axes and (f,) biases that give each folder's log-likelihood ratio."""
        offsets = (means - self.centre) * (size / (size + CENTROID_DOUBT))[:, None]
        axes = offsets @ self.precision
        reach = (axes * offsets).sum(axis=1)
        # Shrinkage loses the unit. The library's own variance along the axes restores it.
        variance = ((axes @ self.covariance) * axes).sum()
        gain = reach.sum() / max(variance, TINY) if reach.sum() > 1e-8 else 0.0
        gain *= size.sum() / (size.sum() + RELIABLE_FOLDER * len(size))
        return gain * axes, -gain * (axes @ self.centre + reach / 2)
