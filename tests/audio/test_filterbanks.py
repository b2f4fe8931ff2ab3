"""The cache of filter banks."""

import numpy as np
import pytest

from tunetree.audio.filterbanks import COARSE_BANDS, filter_banks, is_prepared, prepare


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "tunetree"


def test_the_banks_are_built_once(cache):
    assert not is_prepared()
    prepare()
    (file,) = cache.iterdir()
    inode = file.stat().st_ino
    prepare()
    assert is_prepared()
    assert file.stat().st_ino == inode


def truncate(file):
    file.write_bytes(file.read_bytes()[:1000])


def zero(file):
    file.write_bytes(bytes(file.stat().st_size))


def replace_with_other_banks(file):
    with file.open("wb") as opened:
        np.savez(opened, fine=np.ones((3, 3)), coarse=np.ones((3, 3)))


@pytest.mark.parametrize("damage", [truncate, zero, replace_with_other_banks])
def test_a_damaged_cache_is_built_again(cache, damage):
    prepare()
    (file,) = cache.iterdir()
    damage(file)
    assert not is_prepared()
    prepare()
    assert is_prepared()


def test_analysis_goes_on_where_the_cache_cannot_be_written(cache):
    cache.write_text("a file where the folder should be")
    assert filter_banks.__wrapped__().coarse.shape[1] == COARSE_BANDS
