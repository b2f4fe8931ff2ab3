"""The cache file that holds a learned view's vectors.

It begins with a matrix in which a track's id is its row. Later changes to rows are appended, and
nothing is overwritten. The database records how much of the file is valid, and a checksum of that
part, so a reader sees the vectors of its own transaction even while the engine appends.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from ...learning.corpus import Floats
from ...storage.derived.views import VectorExtent
from ...storage.queries.arrays import Ids

Vectors = NDArray[np.float32]

# The matrix has this share of spare rows, so that adding tracks does not make readers copy it.
SPARE_SHARE = 0.02
_NUMBER_BYTES = 4


@dataclass(frozen=True)
class VectorFile:
    path: Path
    width: int
    extent: VectorExtent

    @classmethod
    def create(cls, path: Path, ids: Ids, vectors: Floats) -> Self:
        """Write the (n, width) vectors of n tracks with ascending ids. Other rows are zero."""
        rows, width = int((ids[-1] + 1) * (1 + SPARE_SHARE)), vectors.shape[1]
        vectors = np.ascontiguousarray(vectors, np.float32)
        starts = [0, *(np.flatnonzero(np.diff(ids) != 1) + 1)]
        try:
            with _writing(path, create=True) as file:
                for start, stop in zip(starts, [*starts[1:], len(ids)], strict=True):
                    file.seek(int(ids[start]) * width * _NUMBER_BYTES)
                    file.write(vectors[start:stop].data)
                file.truncate(rows * width * _NUMBER_BYTES)
        except OSError:
            path.unlink(missing_ok=True)  # a partial file would keep a full disk full
            raise
        sums = np.zeros(rows, np.uint32)
        sums[ids] = _row_sums(vectors)
        return cls(path, width, VectorExtent(rows, 0, zlib.crc32(sums.data)))

    def append(self, ids: Ids, vectors: Floats) -> Self:
        """Change rows, and return the file with the extent that the caller must store."""
        if not len(ids):
            return self
        changes = np.column_stack(
            [ids.astype(np.uint32), np.asarray(vectors, np.float32).view(np.uint32)]
        )
        with _writing(self.path, create=False) as file:
            file.seek(self._length * _NUMBER_BYTES)
            file.write(changes.tobytes())
        checksum = zlib.crc32(_row_sums(changes).data, self.extent.checksum)
        extent = VectorExtent(self.extent.rows, self.extent.changes + len(ids), checksum)
        return replace(self, extent=extent)

    def is_intact(self) -> bool:
        """Say whether the file holds what was written to it."""
        try:
            matrix, changes = self._mapped()
        except (OSError, ValueError):  # it is absent, unreadable or too short
            return False
        sums = np.concatenate([_row_sums(matrix), _row_sums(changes)])
        return zlib.crc32(sums.data) == self.extent.checksum

    def read(self, rows: int = 0) -> Vectors:
        """Return the matrix with its changes applied, and with at least `rows` rows."""
        matrix, changes = self._mapped()
        ids = changes[:, 0]
        lacking = max(rows, int(ids.max(initial=0)) + 1) - len(matrix)
        if lacking > 0:
            matrix = np.pad(matrix, ((0, lacking), (0, 0)))
        matrix[ids] = changes[:, 1:].view(np.float32)  # the last change to a row prevails
        return matrix

    @property
    def _length(self) -> int:
        """How many numbers are valid. Each change is a track's id followed by its vector."""
        return self.extent.rows * self.width + self.extent.changes * (1 + self.width)

    def _mapped(self) -> tuple[Vectors, NDArray[np.uint32]]:
        """Map the matrix and the changes. Writing to these arrays leaves the file as it is."""
        with self.path.open("rb") as file:
            numbers = np.memmap(file, np.uint32, "c", shape=self._length).view(np.ndarray)
        matrix, changes = np.split(numbers, [self.extent.rows * self.width])
        return matrix.view(np.float32).reshape(-1, self.width), changes.reshape(-1, 1 + self.width)


def _row_sums(rows: Vectors | NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Add up the bits of each row. A CRC of these sums is far quicker than one of every byte."""
    sums: NDArray[np.uint32] = rows.view(np.uint32).sum(axis=1, dtype=np.uint32)
    return sums


@contextmanager
def _writing(path: Path, *, create: bool) -> Iterator[BinaryIO]:
    """Open a file so that an error in writing, such as a full disk, names it."""
    try:
        with path.open("wb") if create else path.open("r+b") as file:
            yield file
    except OSError as error:
        error.filename = path
        raise
