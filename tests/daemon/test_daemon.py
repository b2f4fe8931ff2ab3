import errno
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from watchdog.events import EventsLostEvent
from watchdog.observers.api import BaseObserver

from tests.sandbox import COMMAND, wait_until
from tunetree.daemon import browser_watcher, watcher
from tunetree.daemon.file_events import EVERYTHING, FileEvents
from tunetree.library import open_library


def test_the_daemon_learns_from_a_move_analyses_a_new_file_and_then_rests(stocked):
    daemon = stocked.daemon()
    analyses_before = stocked.status()["analyses_run"]
    stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
    wait_until(stocked.moves)
    assert stocked.places()["Loud/jazz5.flac"][0] == "Loud"
    stocked.add("inbox/new.flac", "jazz")
    (worker, *_) = wait_until(psutil.Process(daemon.pid).children)
    wait_until(lambda: worker.nice() >= min(19, os.nice(0) + 19), "idle priority")
    wait_until(lambda: stocked.status()["analyses_run"] == analyses_before + 1)
    assert "inbox/new.flac" in stocked.places("mood")
    wait_until(lambda: not psutil.Process(daemon.pid).children(), "the workers to leave")
    daemon.send_signal(signal.SIGINT)
    assert daemon.wait() == 0
    assert " followed" in daemon.stderr.read()
    assert not stocked.status()["daemon_running"]


def test_a_second_daemon_says_so_but_one_may_follow_a_killed_one(stocked):
    first = stocked.daemon()
    second = stocked.start("daemon")
    assert (second.wait(), "already running" in second.stderr.read()) == (1, True)
    first.kill()
    first.wait()
    assert not stocked.status()["daemon_running"]
    stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
    stocked.start("daemon")
    wait_until(stocked.moves)


def test_systemd_is_told_of_readiness_health_progress_and_the_end(sandbox, tmp_path_factory):
    for n in range(30):
        sandbox.add(f"{n}.wav", seconds=2)
    address = str(tmp_path_factory.mktemp("s") / "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address)
        systemd.settimeout(60)
        environment = os.environ | {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "30000000"}
        daemon = sandbox.start("daemon", sandbox.root, env=environment)
        messages = [systemd.recv(1000).decode() for _ in range(3)]
        assert messages == ["READY=1", "WATCHDOG=1", "STATUS=0 of 30 tracks analysed"]
        daemon.terminate()
        wait_until(lambda: systemd.recv(1000) == b"STOPPING=1")
    assert daemon.wait() == 0


def test_the_daemon_goes_offline_and_recovers_by_itself(stocked):
    stocked.daemon()
    stocked.root.rename(stocked.folder / "unmounted")
    wait_until(lambda: stocked.status()["offline"])
    (stocked.folder / "unmounted").rename(stocked.root)
    wait_until(lambda: not stocked.status()["offline"])
    stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
    wait_until(stocked.moves)
    assert stocked.status()["missing"] == 0


def test_linked_folders_and_outside_inboxes_are_watched(stocked):
    stocked.add("../Disk two/a.flac")
    (stocked / "Linked").symlink_to(stocked.folder / "Disk two")
    (stocked / "Loud/loop").symlink_to(stocked.root)
    (stocked.folder / "Downloads").mkdir()
    stocked.daemon()
    stocked.run("folder", stocked.folder / "Downloads", "--role", "inbox")
    stocked.move("../Disk two/a.flac", "../Disk two/b.flac")
    stocked.add("../Downloads/c.flac")
    wait_until(
        lambda: {"Linked/b.flac", str(stocked.folder / "Downloads/c.flac")} <= stocked.ids().keys()
    )
    assert stocked.status()["tracks"] == 23


def test_a_folder_that_moves_into_a_new_one_is_still_watched(stocked):
    daemon = stocked.daemon()
    daemon.send_signal(signal.SIGSTOP)  # so that the move is made before the new folder is watched
    stocked.move("Loud", "Late/Night/Loud")
    daemon.send_signal(signal.SIGCONT)
    wait_until(lambda: "Late/Night/Loud/rock0.flac" in stocked.ids())
    wait_until(lambda: stocked.scan() and not psutil.Process(daemon.pid).children())
    stocked.move("Late/Night/Loud/rock0.flac", "Late/Night/Loud/renamed.flac")
    wait_until(lambda: "Late/Night/Loud/renamed.flac" in stocked.ids())
    daemon.terminate()
    assert "Warning" not in daemon.stderr.read()


def test_watches_are_renewed_if_a_folder_moves_just_after_one_is_made_in_it(tmp_path):
    (tmp_path / "Album").mkdir()
    events = FileEvents(wake=lambda: None)
    events.watch({str(tmp_path): ""})
    try:
        (tmp_path / "Album").rename(tmp_path / "Unpacking")
        wait_until(events.take_hints)
        assert not events.needs_renewal
        events.watch({str(tmp_path): ""})
        (tmp_path / "Unpacking/CD1").mkdir()
        (tmp_path / "Unpacking").rename(tmp_path / "Album")
        wait_until(lambda: "Album" in events.take_hints())
        assert events.needs_renewal
    finally:
        events.stop()


def test_commands_run_beside_the_daemon_and_each_other(stocked):
    stocked.daemon()
    ids = list(stocked.ids().values())
    commands = [["teach", "together", ids[n], ids[n + 1]] for n in range(4)]
    commands += [["scan"], ["tree"], ["file", stocked / "inbox/jazz5.flac", "--to", "Bar jazz"]]

    def run(arguments):
        return subprocess.run(
            [*COMMAND, *map(str, arguments)], stdin=subprocess.DEVNULL, capture_output=True
        )

    with ThreadPoolExecutor(len(commands)) as pool:
        assert [
            (done.returncode, done.stderr) for done in pool.map(run, commands) if done.returncode
        ] == []
    stocked.scan()
    assert sorted(lesson["source"] for lesson in stocked.json("lessons")) == ["answer"] * 4 + [
        "filing"
    ]


def test_a_browsers_watcher_works_gives_way_to_a_daemon_and_dies_with_the_browser(stocked):
    with closing(open_library()) as library, browser_watcher.start(library) as watcher_process:
        stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
        wait_until(stocked.moves)
        assert not stocked.status()["daemon_running"]
        daemon = stocked.start("daemon")
        wait_until(lambda: stocked.status()["daemon_running"])
        stocked.move("inbox/jazz6.flac", "Bar jazz/jazz6.flac")
        assert any(
            "lesson" in line or "moved" in line or "relearned" in line for line in daemon.stderr
        )
    assert watcher_process.returncode == 0


def test_the_daemon_keeps_exports_and_playlists_current_and_does_not_scan_them(stocked):
    stocked.daemon()
    stocked.run("export", "links", "--view", "folders", "-o", stocked / "Crates", "--keep")
    stocked.run("playlist", "--query", "jazz", "-o", saved := stocked.folder / "jazz.m3u8")
    stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
    wait_until(lambda: len(list((stocked / "Crates/Loud").iterdir())) == 6)
    wait_until(lambda: "Loud/jazz5.flac" in saved.read_text())
    assert stocked.scan()["tracks"] == 21


def test_what_is_sent_to_mpd_plays_there_and_the_daemon_records_it(stocked, mpd):
    mpd.start(stocked.root)
    stocked.daemon()
    stocked.run("mpd", stocked / "Loud/rock0.flac")
    stocked.run("playlist", "--group", "Bar jazz", "-n", 2, "--mpd")
    assert len(mpd.queue()) == 3
    mpd.client.play()
    wait_until(lambda: stocked.tracks("plays:1"))
    assert "Loud/rock0.flac" in stocked.tracks("plays:1")


def test_lost_events_call_for_a_whole_scan():
    events = FileEvents(wake=lambda: None)
    events.on_any_event(EventsLostEvent("/music"))
    assert wait_until(events.take_hints) == {EVERYTHING}


@pytest.mark.skipif(sys.platform != "linux", reason="the remedy is inotify's")
def test_past_the_watch_limit_it_scans_on_a_timer_and_says_how_to_lift_it(stocked, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    class Done(BaseException):
        pass

    def heartbeat():
        if not warnings and (current := stocked.status()["warnings"]):
            warnings.extend(current)
        elif (
            warnings and (stocked / "inbox/jazz5.flac").exists() and not stocked.status()["pending"]
        ):
            stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
        elif stocked.moves():
            raise Done

    monkeypatch.setattr(BaseObserver, "schedule", refuse)
    monkeypatch.setattr(watcher, "CHECK_S", 0.2)
    stocked.configure("rescan_minutes = 0.01")
    warnings = []
    with (
        closing(open_library()) as library,
        library.state_dirs.engine_lock.attempt(),
        pytest.raises(Done),
    ):
        watcher.Watcher(library, heartbeat).run()
    assert "fs.inotify.max_user_watches" in warnings[0]
    assert "every 0.01 minutes" in warnings[0]
