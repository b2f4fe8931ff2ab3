"""The cache of vectors is verified, and rebuilt without new analysis."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from tunetree.engine.model.stored_model import StoredModel
from tunetree.engine.model.vector_file import VectorFile
from tunetree.library import open_library

WIDTH = 8
ROW_BYTES = 4 * WIDTH
DAMAGES = {
    "emptied": lambda data: b"",
    "cut within a row": lambda data: data[:-3],
    "cut between rows": lambda data: data[: 2 * ROW_BYTES],
    "as it was before the last change": lambda data: data[: -ROW_BYTES - 4],
    "zeroed": lambda data: bytes(len(data)),
    "one row zeroed": lambda data: bytes(2 * ROW_BYTES) + data[2 * ROW_BYTES :],
    "one bit flipped": lambda data: data[:-1] + bytes([data[-1] ^ 1]),
    "rows in another order": lambda data: (
        data[ROW_BYTES : 2 * ROW_BYTES] + data[:ROW_BYTES] + data[2 * ROW_BYTES :]
    ),
    "foreign": lambda data: np.random.default_rng(0).bytes(len(data)),
}


def vectors(*values):
    return np.outer(values, np.arange(1, WIDTH + 1)).astype(np.float32)


@pytest.fixture
def file(tmp_path):
    created = VectorFile.create(tmp_path / "a.vectors", np.array([1, 2, 4]), vectors(1, 2, 4))
    return created.append(np.array([3]), vectors(3))


@pytest.mark.parametrize("damage", DAMAGES)
def test_any_damage_to_the_file_is_noticed(file, damage):
    assert file.is_intact()
    file.path.write_bytes(DAMAGES[damage](file.path.read_bytes()))
    assert not file.is_intact()


def test_a_reader_keeps_its_vectors_while_changes_are_appended_or_abandoned(file):
    file.append(np.array([1, 9]), vectors(7, 7))
    later = file.append(np.array([2, 6]), vectors(5, 6)).append(np.array([2]), vectors(0))
    assert file.is_intact()
    assert later.is_intact()
    assert np.array_equal(file.read(), vectors(0, 1, 2, 3, 4))
    assert np.array_equal(later.read(rows=8), vectors(0, 1, 0, 3, 4, 0, 6, 0))


def learned_model(library):
    return StoredModel.of(library.state_dirs, library.view("learned"))


def zero_the_vectors(library):
    path = learned_model(library).file.path
    path.write_bytes(bytes(path.stat().st_size))


def cut_the_model(library):
    library.db.execute("UPDATE views SET model = substr(model, 1, 500)")


def delete_the_cache(library):
    shutil.rmtree(library.state_dirs.cache)


@pytest.mark.parametrize("damage", [zero_the_vectors, cut_the_model, delete_the_cache])
def test_similar_rebuilds_a_damaged_cache(stocked, damage):
    seed = stocked / "Loud/rock0.flac"
    before, analyses_run = stocked.json("similar", seed), stocked.status()["analyses_run"]
    with closing(open_library()) as library:
        damage(library)
    assert stocked.json("similar", seed) == before
    assert stocked.status()["analyses_run"] == analyses_run


def test_a_move_that_meets_a_damaged_cache_is_learned_all_the_same(stocked):
    with closing(open_library()) as library:
        learned_model(library).file.path.write_bytes(b"")
        stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
        assert stocked.scan()["warnings"] == []
        assert learned_model(library)
    assert stocked.places()["Loud/jazz5.flac"][0] == "Loud"
