"""Moving and copying one file on file systems that misbehave."""

import errno
import os
import shutil

import pytest

from tunetree.engine.filing import safe_move
from tunetree.engine.filing.safe_move import move_or_copy


@pytest.fixture
def old_path(tmp_path):
    (tmp_path / "song").write_text("music")
    return str(tmp_path / "song")


@pytest.fixture
def new_path(tmp_path):
    return str(tmp_path / "far/away/song")


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def fail(monkeypatch, module, name, code, *, when=lambda *_: True, after_effect=False):
    real = getattr(module, name)

    def failing(*arguments):
        if not when(*arguments):
            return real(*arguments)
        if after_effect:
            real(*arguments)
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(module, name, failing)


def on_two_disks(monkeypatch):
    for name in ("link", "rename"):
        fail(monkeypatch, os, name, errno.EXDEV, when=lambda old, _: "far" not in old)


@pytest.mark.parametrize("two_disks", [False, True])
@pytest.mark.parametrize("code", [errno.EPERM, errno.ENOTSUP, errno.EXDEV])
def test_a_file_moves_without_hard_links_or_attributes(
    tmp_path, old_path, new_path, monkeypatch, code, two_disks
):
    fail(monkeypatch, os, "link", code)
    fail(monkeypatch, shutil, "copystat", errno.EPERM)
    if two_disks:
        on_two_disks(monkeypatch)
    move_or_copy(old_path, new_path, keep=False)
    assert contents(tmp_path) == {"far/away/song": "music"}


def test_a_draft_that_a_crash_left_is_never_written_through(tmp_path, old_path, new_path):
    os.makedirs(os.path.dirname(new_path))
    (tmp_path / "other").write_text("another song")
    os.link(tmp_path / "other", safe_move._draft_path(new_path))
    move_or_copy(old_path, new_path, keep=True)
    assert contents(tmp_path) == {
        "song": "music",
        "far/away/song": "music",
        "other": "another song",
    }


@pytest.mark.parametrize("two_disks", [False, True])
@pytest.mark.parametrize("call", ["link", "unlink"])
def test_a_call_that_fails_after_taking_effect_still_moves_the_file(
    tmp_path, old_path, new_path, monkeypatch, call, two_disks
):
    fail(monkeypatch, os, call, errno.EIO, after_effect=True)
    if two_disks:
        on_two_disks(monkeypatch)
    move_or_copy(old_path, new_path, keep=False)
    assert contents(tmp_path) == {"far/away/song": "music"}


def test_an_original_that_cannot_be_deleted_stays_the_only_copy(
    tmp_path, old_path, new_path, monkeypatch
):
    fail(monkeypatch, os, "unlink", errno.EROFS, when=lambda path: path == old_path)
    with pytest.raises(OSError, match="Read-only"):
        move_or_copy(old_path, new_path, keep=False)
    assert contents(tmp_path) == {"song": "music"}


def test_the_new_folders_are_synced_before_the_original_goes(
    tmp_path, old_path, new_path, monkeypatch
):
    synced, fsync = set(), os.fsync

    def noting_syncs(descriptor):
        if os.path.exists(old_path):
            synced.add(os.fstat(descriptor).st_ino)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noting_syncs)
    on_two_disks(monkeypatch)
    move_or_copy(old_path, new_path, keep=False)
    paths = (".", "far", "far/away", "far/away/song")
    assert synced == {(tmp_path / path).stat().st_ino for path in paths}


def test_a_link_to_the_original_does_not_count_as_its_copy(tmp_path, old_path):
    (tmp_path / "link").symlink_to(old_path)
    with pytest.raises(FileExistsError):
        move_or_copy(old_path, str(tmp_path / "link"), keep=False)
    assert (tmp_path / "song").read_text() == "music"


def test_a_move_that_was_finished_can_be_repeated(tmp_path, old_path, new_path):
    for _ in range(2):
        move_or_copy(old_path, new_path, keep=False)
    assert contents(tmp_path) == {"far/away/song": "music"}
