"""A learned view's model, and its vectors, which lie in a disposable file."""

import contextlib
import io
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..audio.families import FAMILIES
from ..learning.corpus import Floats
from ..learning.model import Model
from ..storage.arrays import Ids
from ..storage.views import View
from .home import Home

Vectors = NDArray[np.float32]
VERSIONS = {family.name: family.version for family in FAMILIES}


@dataclass(frozen=True, eq=False)
class Generation:
    """What one relearning left. A track's id is its row in the space; other rows are zero."""

    path: Path
    model: Model

    @classmethod
    def of(cls, home: Home, view: View) -> "Generation | None":
        if view.model is None or not is_usable(home, view):
            return None
        with np.load(io.BytesIO(view.model)) as arrays:
            return cls(home.cache / str(view.generation), Model.from_arrays(arrays))

    @classmethod
    def write(cls, home: Home, model: Model, ids: Ids, space: Floats) -> "Generation":
        home.cache.mkdir(parents=True, exist_ok=True)
        generation = cls(home.cache / f"{secrets.token_hex(8)}.vectors", model)
        with generation.path.open("wb") as file:
            generation.put(ids, space)
            os.fsync(file.fileno())
        return generation

    @property
    def weights(self) -> Floats:
        return self.model.weights

    def space(self, rows: int = 0) -> Vectors:
        """Map the vectors, of which there will be at least `rows`."""
        shape = self.path.stat().st_size // self._row_bytes, len(self.weights)
        space: Vectors = np.memmap(self.path, np.float32, "r", shape=shape).view(np.ndarray)
        return space if rows <= len(space) else np.pad(space, ((0, rows - len(space)), (0, 0)))

    def put(self, ids: Ids, vectors: Floats) -> None:
        """Write rows. Unlike a store into a mapping, this reports a full disk as an error."""
        runs = np.split(np.arange(len(ids)), np.flatnonzero(np.diff(ids) != 1) + 1)
        with self.path.open("r+b") as file:
            for run in runs if len(ids) else ():
                file.seek(int(ids[run[0]]) * self._row_bytes)
                file.write(np.ascontiguousarray(vectors[run[0] : run[-1] + 1], np.float32).data)

    @property
    def _row_bytes(self) -> int:
        return 4 * len(self.weights)


def is_usable(home: Home, view: View) -> bool:
    """Say whether a view has a generation that today's features fit, and its file."""
    current = view.report.families.items() <= VERSIONS.items()
    return current and view.generation is not None and (home.cache / view.generation).exists()


def packed(model: Model) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **model.to_arrays())
    return buffer.getvalue()


def sweep(home: Home, kept: set[str | None]) -> None:
    """Delete the files of every other generation."""
    with contextlib.suppress(FileNotFoundError):
        for path in home.cache.glob("*.vectors"):
            if path.name not in kept:
                path.unlink()
