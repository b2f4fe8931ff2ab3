"""A temporary music folder and home folder, driven through the real command."""

import json
import os
import shutil
import subprocess
import sys
import time
import zlib
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from scipy.signal import resample_poly

from tests.tagging import write_tagged_audio
from tunetree.audio.synthesis import synthesise
from tunetree.cli.main import tunetree

COMMAND = [sys.executable, "-P", "-m", "tunetree.cli"]
PATIENCE_S = 60


def wait_until(condition, what="the condition"):
    """Poll until `condition` returns something true, and return that. Fail after a minute."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def walk(group, names=()):
    """Yield each group of a `tree --json` with the names that lead to it."""
    yield names, group
    for child in group["children"]:
        yield from walk(child, (*names, child["name"]))


@dataclass
class Result:
    """The exit status and the output of a command."""

    code: int
    out: str
    err: str


class Sandbox:
    """A home folder that holds the music folder `root`. `sandbox / path` is a path in the root."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.root = self.folder / "Music"
        self.root.mkdir(parents=True, exist_ok=True)
        self.environment = {
            f"XDG_{kind.upper()}_HOME": str(self.folder / kind)
            for kind in ("data", "config", "cache")
        } | {"HOME": str(self.folder)}
        self.processes = []

    def __truediv__(self, path):
        return self.root / path

    def add(self, path, style="piano", seed=None, seconds=3.0, rate=22050, **tags):
        """Write a synthesised track. Each path gets different music, unless a seed is given."""
        seed = zlib.crc32(os.fsencode(path)) if seed is None else seed
        samples = synthesise(style, seed, seconds=seconds)
        if rate != 22050:
            samples = resample_poly(samples, rate, 22050)
        write_tagged_audio(self / path, samples, rate=rate, **tags)
        return self / path

    def move(self, old_path, new_path):
        (self / new_path).parent.mkdir(parents=True, exist_ok=True)
        return (self / old_path).rename(self / new_path)

    def copy(self, original, target):
        (self / target).parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(self / original, self / target)

    def play(self, path, at=1_700_000_000):
        """Record one play of a track, by importing it."""
        (self.folder / "play.csv").write_text(f"time,path\n{at},{self / path}\n")
        assert self.json("import", "plays", self.folder / "play.csv")["new"] == 1

    def configure(self, text):
        """Write the settings file, and return its path."""
        path = self.folder / "config/tunetree/settings.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def attempt(self, *arguments):
        """Run a command in this process, which is quicker than starting one."""
        out, err = StringIO(), StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            try:
                tunetree(list(map(str, arguments)), prog_name="tunetree")
            except SystemExit as end:
                return Result(end.code, out.getvalue(), err.getvalue())

    def run(self, *arguments):
        """Run a command that must succeed, and return its output."""
        result = self.attempt(*arguments)
        assert result.code == 0, result.err
        return result.out

    def json(self, *arguments):
        return json.loads(self.run("--json", *arguments))

    def refusal(self, *arguments):
        """Run a command that must fail with one line, and return that line."""
        result = self.attempt(*arguments)
        assert (result.code, result.err.count("\n")) == (1, 1), result
        return result.err

    def start(self, *arguments, **options):
        """Start a command as a separate process."""
        options = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
        self.processes.append(subprocess.Popen([*COMMAND, *map(str, arguments)], **options))
        return self.processes[-1]

    def daemon(self, **options):
        """Start the daemon, and return its process once it has scanned the library."""
        process = self.start("daemon", self.root, **options)
        wait_until(lambda: self.json("--library", self.root, "status")["working"], "the daemon")
        self.scan()
        return process

    def scan(self):
        return self.json("scan", self.root)

    def status(self):
        return self.json("status")

    def relative(self, path):
        return path.removeprefix(f"{self.root}/")

    def tracks(self, *query):
        """Return the JSON of the tracks that match a query, by path relative to the root."""
        return {self.relative(track["path"]): track for track in self.json("tracks", "--", *query)}

    def ids(self):
        """Return the id of each present track, by path relative to the root."""
        return {path: track["id"] for path, track in self.tracks("-is:missing").items()}

    def places(self, view="learned"):
        """Return the names of the groups above each track in a view. Each must occur once."""
        groups = list(walk(self.json("tree", "--view", view)))
        places = {self.relative(path): names for names, group in groups for path in group["tracks"]}
        assert len(places) == sum(len(group["tracks"]) for _, group in groups)
        return places

    def moves(self):
        """Return each lesson as its tracks, where they came from and where they went."""
        return [
            (
                sorted(map(self.relative, lesson["tracks"])),
                self.relative(lesson["from"]),
                self.relative(lesson["to"]),
            )
            for lesson in self.json("lessons")
        ]

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()
