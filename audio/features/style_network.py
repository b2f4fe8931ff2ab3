"""Style: the embedding of a small network that has learned to imitate MusiCNN."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats
from ..models import Layer, Models

# Short frames in a patch, three seconds, which is what the teacher hears at once.
PATCH = 150


@dataclass(frozen=True)
class Convolution:
    """Kernel and stride are (frames, bands). If `pooled`, its mean and peak are outputs."""

    kernel: tuple[int, int]
    stride: tuple[int, int]
    channels: int
    pooled: bool = False


# Two layers find shapes at any pitch, the third sees the whole spectrum, the rest follow time.
CONVOLUTIONS = (
    Convolution((4, 12), (2, 4), 32),
    Convolution((3, 4), (2, 2), 64),
    Convolution((1, 10), (1, 1), 128, pooled=True),
    Convolution((3, 1), (2, 1), 160, pooled=True),
    Convolution((3, 1), (2, 1), 160, pooled=True),
)


def patch_styles(fine: Floats, models: Models) -> Floats:
    """Return (patches, width) embeddings of (frames, bands) mel levels."""
    count = round(len(fine) / PATCH)
    maps = np.stack([fine[start:][:PATCH] for start in patch_starts(len(fine), count)])[..., None]
    pooled = []
    for index, convolution in enumerate(CONVOLUTIONS):
        maps = _convolve(maps, convolution, models[f"network.{index}"])
        if convolution.pooled:
            pooled += [maps.mean(axis=(1, 2)), maps.max(axis=(1, 2))]
    return models["network.output"](models["network.dense"].rectified(np.hstack(pooled)))


def patch_starts(frames: int, count: int) -> list[int]:
    """Return the first frames of `count` patches spread evenly over `frames`."""
    return [round(start) for start in np.linspace(0, frames - PATCH, count)]


def _convolve(maps: Floats, convolution: Convolution, layer: Layer) -> Floats:
    """Map (patches, frames, bands, channels) to the same, by one matrix product."""
    frames, bands = convolution.stride
    windows = sliding_window_view(maps, convolution.kernel, axis=(1, 2))[:, ::frames, ::bands]
    rows = np.moveaxis(windows, 3, -1).reshape(-1, len(layer.weights))
    return layer.rectified(rows).reshape(*windows.shape[:3], -1)
