"""Disks that come and go below the root."""

import time
from collections import namedtuple
from contextlib import closing

import psutil
import pytest
from watchdog.observers.api import BaseObserver

from tests.sandbox import wait_until
from tunetree.daemon import watcher
from tunetree.library import open_library

Partition = namedtuple("Partition", "mountpoint fstype")


class Done(BaseException):
    pass


def watch(*stages):
    """Run a watcher in this process until each of these conditions has held in turn."""
    waiting, deadline = list(stages), time.monotonic() + 60

    def heartbeat():
        if time.monotonic() > deadline:
            pytest.fail(f"{len(waiting)} stages were left")
        if waiting[0]():
            del waiting[0]
        if not waiting:
            raise Done

    library = open_library()
    with closing(library), library.state_dirs.engine_lock.attempt(), pytest.raises(Done):
        watcher.Watcher(library, heartbeat).run()


@pytest.fixture(autouse=True)
def _quick_checks(monkeypatch):
    monkeypatch.setattr(watcher, "CHECK_S", 0.05)


def after(count):
    """Return a condition that holds once the watcher has gone round so often."""
    rounds = iter(range(count, -1, -1))
    return lambda: not next(rounds)


def test_a_linked_disk_that_is_plugged_in_later_is_read_and_watched(stocked):
    stocked.add("../unplugged/a.flac")
    (stocked / "Disk").symlink_to(stocked.folder / "disk")
    watch(
        after(30),
        lambda: stocked.move("../unplugged", "../disk"),
        lambda: "Disk/a.flac" in stocked.ids(),
        after(10),
        lambda: stocked.move("../disk/a.flac", "../disk/b.flac"),
        lambda: "Disk/b.flac" in stocked.ids(),
    )


def test_a_network_mount_below_the_root_is_scanned_on_the_timer(stocked, monkeypatch):
    mounts = [Partition("/", "ext4")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    watch(
        after(30),
        lambda: not stocked.status()["warnings"],
        lambda: mounts.append(Partition(str(stocked / "Loud"), "nfs4")) or True,
        lambda: "nfs4 mount, so it is scanned every" in "".join(stocked.status()["warnings"]),
    )


def test_the_heartbeat_goes_on_while_watches_are_set_up(stocked, monkeypatch):
    schedule, state = BaseObserver.schedule, []

    def slow(*arguments, **options):
        state.append("begun")
        wait_until(lambda: "beaten" in state)
        state.append("ended")
        return schedule(*arguments, **options)

    monkeypatch.setattr(BaseObserver, "schedule", slow)
    watch(lambda: state, after(3), lambda: state.append("beaten") or True, lambda: "ended" in state)
