"""Runs the engine's jobs in the test's own process, for tests that scan many times."""

import os
from collections import deque
from pathlib import Path

from tunetree.audio.container.hashing import sound_hash
from tunetree.engine import loop
from tunetree.engine.analysis import jobs
from tunetree.engine.processes import child_process
from tunetree.library import engine_requests


def run_children_inline(monkeypatch):
    """Replace child processes with calls, describe each sound once, and never wait."""
    analyses, describe = {}, jobs._analyse

    def describe_once(path, part):
        if (sound := (sound_hash(Path(path)), part)) not in analyses:
            analyses[sound] = describe(path, part)
        return analyses[sound]

    def start(child):
        child.answers = deque()

    def send(child, function, *arguments):
        child.answers.append(child_process._outcome(function, arguments))

    def receive(child):
        succeeded, value = child.answers.popleft()
        if not succeeded:
            raise child_process.ChildError(value)
        return value

    methods = {
        "__init__": start,
        "send": send,
        "receive": receive,
        "has_answer": lambda child: bool(child.answers),
        "activity": lambda child: (0.0, True),
        "stop": lambda child: None,
    }
    for name, method in methods.items():
        monkeypatch.setattr(child_process.ChildProcess, name, method)
    monkeypatch.setattr(jobs, "_analyse", describe_once)
    for name in ("SETTLE_ONCE_S", "SETTLE_WATCHING_S", "STORE_EVERY_S", "STORE_REST_FACTOR"):
        monkeypatch.setattr(loop, name, 0)
    monkeypatch.setattr(engine_requests, "STEP_S", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
