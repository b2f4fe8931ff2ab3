"""A learned view's model, and its vectors, which lie in a disposable file."""

import contextlib
import io
import logging
import secrets
from dataclasses import dataclass

import numpy as np

from ..audio.families import FAMILIES
from ..learning.corpus import Floats
from ..learning.model import Model
from ..storage.arrays import Ids
from ..storage.views import View
from .home import Home
from .vector_file import VectorFile, Vectors

__all__ = ["VERSIONS", "Generation", "Vectors", "is_usable", "packed", "sweep"]

log = logging.getLogger(__name__)

VERSIONS = {family.name: family.version for family in FAMILIES}


@dataclass(frozen=True, eq=False)
class Generation:
    """What one relearning left. A track's id is its row in the space; other rows are zero."""

    file: VectorFile
    model: Model

    @classmethod
    def of(cls, home: Home, view: View) -> "Generation | None":
        """Return a view's generation after verifying it, or None if it must be learned first.

        A damaged one has its file deleted, which tells the engine to relearn the view.
        """
        if view.model is None or not is_usable(home, view):
            return None
        path = home.cache / str(view.generation)
        if model := _unpacked(view.model):
            file = VectorFile(path, len(model.weights), view.report.vectors)
            if file.is_intact():
                return cls(file, model)
        log.warning("the model or the vectors of the view %s are damaged; relearning", view.name)
        path.unlink(missing_ok=True)
        return None

    @classmethod
    def write(cls, home: Home, model: Model, ids: Ids, space: Floats) -> "Generation":
        home.cache.mkdir(parents=True, exist_ok=True)
        path = home.cache / f"{secrets.token_hex(8)}.vectors"
        return cls(VectorFile.create(path, ids, space), model)

    @property
    def weights(self) -> Floats:
        return self.model.weights

    def space(self, rows: int = 0) -> Vectors:
        """Map the vectors, of which there will be at least `rows`."""
        return self.file.read(rows)


def is_usable(home: Home, view: View) -> bool:
    """Say whether a view has a generation that today's features fit, and a file to verify."""
    current = view.report.families.items() <= VERSIONS.items() and view.report.vectors.rows > 0
    return current and view.generation is not None and (home.cache / view.generation).exists()


def packed(model: Model) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **model.to_arrays())
    return buffer.getvalue()


def _unpacked(data: bytes) -> Model | None:
    try:
        with np.load(io.BytesIO(data)) as arrays:
            return Model.from_arrays(arrays)
    except Exception:  # NumPy and zipfile raise a dozen kinds of error for damaged bytes
        return None


def sweep(home: Home, kept: set[str | None]) -> None:
    """Delete the files of every other generation."""
    with contextlib.suppress(FileNotFoundError):
        for path in home.cache.glob("*.vectors"):
            if path.name not in kept:
                path.unlink()
