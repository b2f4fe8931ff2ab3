"""Linear discriminant analysis with shrinkage, which scores folders by a track's sound.

A folder's score is the log of how much likelier the sound is in it than in the whole library.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..corpus import Floats, Ints, evenly_spaced
from ..similarity import TINY
from ..weighted_space import WeightedSpace

MAX_SAMPLE = 4000  # rows from which a covariance is estimated: twenty for each column
SHRINKAGE = 2.0  # added to the within-folder covariance, in units of its mean eigenvalue
PSEUDO_COUNT = 1.0  # examples at the library's mean that are added to each folder, to steady it
HALF_GAIN_EXAMPLES = 10.0  # examples per folder at which scores are halved, as being unreliable


@dataclass(frozen=True, eq=False)
class Covariances:
    """Estimates of how tracks vary within a folder and across the whole library."""

    within_precision: Floats  # (d, d) the inverse of the shrunk covariance within folders
    library_mean: Floats  # (d,)
    library_covariance: Floats  # (d, d)

    @classmethod
    def estimate(
        cls, space: WeightedSpace, rows: Ints, labels: Ints, sample_weight: Floats, means: Floats
    ) -> Self:
        """Estimate them from the example `rows`, whose `labels` index the (f, d) folder `means`."""
        sample = evenly_spaced(np.arange(len(rows)), MAX_SAMPLE)
        residuals = space.points(rows[sample]) - means[labels[sample]]
        residuals = residuals * np.sqrt(sample_weight[sample])[:, None]
        within = (residuals.T @ residuals).astype(np.float64)
        within *= np.count_nonzero(space.weights) / max(np.trace(within), 1e-3)
        precision = np.linalg.inv(within + SHRINKAGE * np.eye(len(within))).astype(np.float32)
        library = space.points(evenly_spaced(np.arange(len(space.vectors)), MAX_SAMPLE))
        library_mean = library.mean(axis=0)
        library -= library_mean
        return cls(precision, library_mean, library.T @ library / len(library))

    def discriminant(self, means: Floats, size: Floats) -> tuple[Floats, Floats]:
        """Return (f, d) axes and (f,) biases, such that `points @ axes.T + biases` are the scores.

        `means` (f, d) are the folders' means, and `size` (f,) their total sample weights.
        """
        offsets = (means - self.library_mean) * (size / (size + PSEUDO_COUNT))[:, None]
        axes = offsets @ self.within_precision
        squared_distance = (axes * offsets).sum(axis=1)  # Mahalanobis, from the library's mean
        # Shrinkage leaves the scale arbitrary. The library's variance along the axes restores it.
        variance = ((axes @ self.library_covariance) * axes).sum()
        separation = squared_distance.sum()
        gain = separation / max(variance, TINY) if separation > 1e-8 else 0.0
        gain *= size.sum() / (size.sum() + HALF_GAIN_EXAMPLES * len(size))
        return gain * axes, -gain * (axes @ self.library_mean + squared_distance / 2)
