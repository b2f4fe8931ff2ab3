"""The clustering algorithms that divide one group by sound."""

from .agglomeration import agglomerate
from .kmeans import bisecting_kmeans, centroids, nearest_centroid, refine_by_kmeans
from .splitters import Splitter, agglomerative, agglomerative_then_kmeans

__all__ = [
    "Splitter",
    "agglomerate",
    "agglomerative",
    "agglomerative_then_kmeans",
    "bisecting_kmeans",
    "centroids",
    "nearest_centroid",
    "refine_by_kmeans",
]
