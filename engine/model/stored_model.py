"""A learned view's model, and its vectors, which lie in a disposable file."""

import contextlib
import io
import logging
import secrets
from dataclasses import dataclass

import numpy as np

from ...audio.facets import FACET_VERSIONS
from ...learning.corpus import Floats
from ...learning.model import Model
from ...storage.derived.views import View
from ...storage.queries.arrays import Ids
from ..state_dirs import StateDirs
from .vector_file import VectorFile, Vectors

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class StoredModel:
    """What one relearning left. A track's id is its row in the space; other rows are zero."""

    file: VectorFile
    model: Model

    @classmethod
    def of(cls, state_dirs: StateDirs, view: View) -> "StoredModel | None":
        """Return a view's generation after verifying it, or None if it must be learned first.

        A damaged one has its file deleted, which tells the engine to relearn the view.
        """
        if view.model is None or not has_usable_model(state_dirs, view):
            return None
        path = state_dirs.cache / str(view.vector_file)
        if model := _unpacked(view.model):
            file = VectorFile(path, len(model.weights), view.report.vectors)
            if file.is_intact():
                return cls(file, model)
        log.warning("the model or the vectors of the view %s are damaged; relearning", view.name)
        path.unlink(missing_ok=True)
        return None

    @classmethod
    def write(cls, state_dirs: StateDirs, model: Model, ids: Ids, space: Floats) -> "StoredModel":
        state_dirs.cache.mkdir(parents=True, exist_ok=True)
        path = state_dirs.cache / f"{secrets.token_hex(8)}.vectors"
        return cls(VectorFile.create(path, ids, space), model)

    @property
    def weights(self) -> Floats:
        return self.model.weights

    def space(self, rows: int = 0) -> Vectors:
        """Map the vectors, of which there will be at least `rows`."""
        return self.file.read(rows)


def has_usable_model(state_dirs: StateDirs, view: View) -> bool:
    """Say whether a view has a generation that today's features fit, and a file to verify."""
    current = (
        view.report.facet_versions.items() <= FACET_VERSIONS.items()
        and view.report.vectors.rows > 0
    )
    return (
        current and view.vector_file is not None and (state_dirs.cache / view.vector_file).exists()
    )


def serialise_model(model: Model) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **model.to_arrays())
    return buffer.getvalue()


def _unpacked(data: bytes) -> Model | None:
    try:
        with np.load(io.BytesIO(data)) as arrays:
            return Model.from_arrays(arrays)
    except Exception:  # NumPy and zipfile raise a dozen kinds of error for damaged bytes
        return None


def delete_unused_vector_files(state_dirs: StateDirs, kept: set[str | None]) -> None:
    """Delete the files of every other generation."""
    with contextlib.suppress(FileNotFoundError):
        for path in state_dirs.cache.glob("*.vectors"):
            if path.name not in kept:
                path.unlink()
