"""The clustering algorithms that divide one group by sound."""

from .kmeans import bisect, centres, lloyd, nearest_centre
from .splitters import Splitter, agglomerative, polished

__all__ = ["Splitter", "agglomerative", "bisect", "centres", "lloyd", "nearest_centre", "polished"]
