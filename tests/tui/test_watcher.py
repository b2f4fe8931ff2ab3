"""Tests that the browser restarts its watcher process."""

import subprocess

from tests.tui.driver import browse
from tunetree.daemon import browser_watcher
from tunetree.tui import watcher_supervisor


async def test_a_watcher_that_is_killed_is_reported_and_started_again(stocked):
    started = []

    def start(library):
        started.append(browser_watcher.start(library))
        return started[-1]

    async with browse(stocked, start_watcher=start) as user:
        await user.until(lambda: started)
        started[0].kill()
        await user.sees("the watcher stopped (killed by signal 9)")
        stocked.move("inbox/jazz5.flac", "Loud/jazz5.flac")
        await user.sees("You moved")
    assert len(started) == 2
    assert started[1].wait(watcher_supervisor.LONGEST_PAUSE_S) == 0


async def test_a_watcher_that_keeps_failing_is_started_ever_more_slowly(sandbox, monkeypatch):
    monkeypatch.setattr(watcher_supervisor, "POLL_S", 0.01)
    monkeypatch.setattr(watcher_supervisor, "FIRST_PAUSE_S", 0.25)
    async with browse(sandbox, start_watcher=lambda _: subprocess.Popen(["false"])) as user:
        await user.sees("starting it again in 2 s")
