"""Faults of the disk that holds the database are called by their names."""

import os
import shlex
import subprocess
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from tests.sandbox import COMMAND
from tunetree.library import open_library


def library_state_dirs():
    with closing(open_library()) as library:
        return library.state_dirs


def on_small_disk(sandbox, prepare, *commands):
    """Run commands with the data folder on a private tmpfs, and return what each one says."""
    if subprocess.run(["sh", "-c", "unshare -rm true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not available")
    lines = [
        "cp -r data kept && mount -t tmpfs -o size=4m tmpfs data && cp -r kept/. data || exit",
        prepare,
        *(f"{shlex.join([*COMMAND, command])} 2>&1; echo ==" for command in commands),
    ]
    script = ["unshare", "-rm", "sh", "-c", "\n".join(lines)]
    done = subprocess.run(script, cwd=sandbox.folder, capture_output=True, text=True, check=True)
    return done.stdout.split("==")[:-1]


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        ("cat /dev/zero > data/filler", "the disk is full"),
        ("mount -o remount,ro,bind data", "Read-only file system; mount it for writing"),
    ],
    ids=["full", "read-only"],
)
def test_a_disk_that_takes_no_writes_is_not_called_a_damaged_database(stocked, prepare, cause):
    for output in on_small_disk(stocked, prepare, "status", "scan", "doctor"):
        assert cause in output
        assert "damaged" not in output


@pytest.mark.parametrize("lose", [os.unlink, lambda path: os.truncate(path, 0)])
def test_a_lost_database_starts_again_and_offers_the_newest_backup(stocked, lose):
    stocked.run("teach", "place", stocked / "inbox/jazz5.flac", "Loud")
    state_dirs = library_state_dirs()
    state_dirs.backups.mkdir(exist_ok=True)
    for name in ("older", "newest"):
        stocked.run("backup", state_dirs.backups / name)
    os.utime(state_dirs.backups / "older", (0, 0))
    lose(state_dirs.database)
    status = stocked.status()
    assert status["root"] == str(stocked.root)
    assert f"`tunetree restore {state_dirs.backups / 'newest'}`" in status["warnings"][0]
    stocked.run("restore", state_dirs.backups / "newest")
    status = stocked.status()
    assert (status["analysed"], status["warnings"], len(stocked.json("lessons"))) == (21, [], 1)


def test_the_remedy_for_a_damaged_database_keeps_the_backups_and_names_one(stocked):
    state_dirs = library_state_dirs()
    state_dirs.backups.mkdir(exist_ok=True)
    stocked.run("backup", state_dirs.backups / "monday")
    state_dirs.database.write_bytes(b"ruined" * 1000)
    remedy = stocked.refusal("doctor")
    assert f"move {state_dirs.database} " in remedy
    assert f"`tunetree restore {state_dirs.backups / 'monday'}`" in remedy


@pytest.mark.parametrize(
    ("kind", "refused"), [("nfs4", True), ("fuse.sshfs", True), ("fuse.gocryptfs", False)]
)
def test_a_data_folder_on_a_network_file_system_is_refused_by_name(
    sandbox, monkeypatch, kind, refused
):
    mounts = {"/": "ext4", str(sandbox.folder): kind}
    table = [SimpleNamespace(mountpoint=point, fstype=name) for point, name in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)
    monkeypatch.setattr(os, "major", lambda _device: 0)
    result = sandbox.attempt("--library", sandbox.root, "status")
    assert (result.code, f"network file system ({kind})" in result.err) == (refused, refused)
    if refused:
        (sandbox.folder / "data/tunetree").rename(sandbox.folder.with_name("local"))
        (sandbox.folder / "data/tunetree").symlink_to(sandbox.folder.with_name("local"))
        sandbox.run("--library", sandbox.root, "status")
