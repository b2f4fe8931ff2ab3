"""Whatever the user and the disk do, no song is lost and no history changes its recording.

Set EXAMPLES for a longer run, and SEED for another one.
"""

import errno
import itertools
import os
import shutil
import signal
import sqlite3
import traceback
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import seed
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.conftest import enter
from tests.engine.identity.test_stable_ids import retag
from tests.inline_children import run_children_inline
from tests.sandbox import Sandbox
from tests.state_machines import slow_settings
from tunetree.audio.container.hashing import sound_hash
from tunetree.engine.identity import relinking

STYLES = ("piano", "jazz", "rock", "house", "piano", "jazz")
SUFFIXES = (".flac", ".mp3")
FOLDERS = st.sampled_from(["inbox", "inbox/Album", "Loud", "Soft/Late", "Disk/Far"])
NAMES = st.sampled_from("abc")
PICKS = st.integers(0, 1000)
FILE_OPERATIONS = ("link", "unlink", "rename", "replace", "mkdir", "rmdir", "fsync", "utime")
FAULTS = st.tuples(
    st.sampled_from([None, "kill", "kill after", "error", "error after", "errors from then on"]),
    st.integers(0, 5) | st.integers(0, 30),
)


def inject(monkeypatch, kind, position, counts):
    """Make one file operation, counted from now, go wrong before or after it has its effect."""
    calls = itertools.count()

    def faulty(real):
        def call(*arguments, **options):
            number = next(calls)
            if number < position or (number > position and kind != "errors from then on"):
                return real(*arguments, **options)
            if kind.endswith("after"):
                real(*arguments, **options)
            if kind.startswith("kill"):
                os.kill(os.getpid(), signal.SIGKILL)
            counts["errors"] += number == position
            raise OSError(errno.EIO, os.strerror(errno.EIO))

        return call

    for name in FILE_OPERATIONS:
        monkeypatch.setattr(os, name, faulty(getattr(os, name)))


def refuse_to_cross_disks(monkeypatch):
    """Let the linked folder behave as another file system, so that moves to it are copies."""

    def guarded(real):
        def call(old_path, new_path):
            if len({"/disk/" in os.path.realpath(path) for path in (old_path, new_path)}) > 1:
                raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
            real(old_path, new_path)

        return call

    for name in ("link", "rename"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


class Collection(RuleBasedStateMachine):
    """All recordings have the same tags and length, so only their sound tells them apart.

    The model is the recording that each play and each lesson was first seen with.
    """

    def __init__(self, sandbox, encodings, counts):
        super().__init__()
        self.sandbox, self.encodings, self.counts = sandbox, encodings, counts
        self.recording_of = {sound_hash(file): number for (number, _), file in encodings.items()}
        self.disk, self.unplugged = sandbox.folder / "disk", sandbox.folder / "unplugged"
        self.disk.mkdir()
        (sandbox / "Disk").symlink_to(self.disk)
        (sandbox / "inbox/Album").mkdir(parents=True)
        (sandbox / "inbox/Album/cover.jpg").write_text("picture")
        for number, path in enumerate(("inbox/Album/a", "inbox/Album/b", "Loud/a", "Disk/Far/a")):
            self.write(self.sandbox / path, number, ".flac")
        self.earned, self.clock = {}, itertools.count(1_700_000_000, 600)
        self.scan()
        (self.database,) = (sandbox.folder / "data").rglob("library.db")

    def files(self, *folders):
        found = (path for folder in folders for path in sorted(folder.rglob("[!.]*")))
        return [path for path in found if path.is_file() and not path.is_relative_to(self.link)]

    @property
    def link(self):
        return self.sandbox / "Disk"

    def songs(self):
        linked = [self.link / path.relative_to(self.disk) for path in self.files(self.disk)]
        return [path for path in self.files(self.sandbox.root) + linked if path.suffix in SUFFIXES]

    def pick(self, number):
        songs = self.songs()
        return songs[number % len(songs)]

    def write(self, path, recording, suffix):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.encodings[recording, suffix], path.with_suffix(suffix))

    def target(self, folder, name):
        """Return a path to write to, which may be taken."""
        folder = self.sandbox / (folder if self.disk.exists() else folder.removeprefix("Disk/"))
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name

    def query(self, sql):
        with closing(sqlite3.connect(self.database)) as db:
            return db.execute(sql).fetchall()

    def command(self, *arguments, fault=(None, 0)):
        """Run a command, after which the bytes of every file must still exist."""
        everywhere = self.sandbox.root, self.disk, self.unplugged
        before = {path.read_bytes() for path in self.files(*everywhere)}
        kind, position = fault

        def run():
            with pytest.MonkeyPatch.context() as monkeypatch:
                refuse_to_cross_disks(monkeypatch)
                if kind:
                    inject(monkeypatch, kind, position, self.counts)
                return self.sandbox.attempt(*arguments)

        result = self.killed(run) if kind in ("kill", "kill after") else run()
        assert before <= {path.read_bytes() for path in self.files(*everywhere)}
        assert result is None or result.code in (0, 1), result
        return result

    def killed(self, run):
        if not (child := os.fork()):
            try:
                run()
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        self.counts["kills"] += status != 0

    has_songs = precondition(lambda self: self.songs())

    @rule(folder=FOLDERS, name=NAMES, which=PICKS, suffix=st.sampled_from(SUFFIXES))
    def download(self, folder, name, which, suffix):
        self.write(self.target(folder, name), which % len(STYLES), suffix)

    @has_songs
    @rule(song=PICKS, folder=FOLDERS, name=NAMES, how=st.sampled_from([shutil.move, shutil.copy]))
    def move_or_copy(self, song, folder, name, how):
        old_path = self.pick(song)
        new_path = self.target(folder, name).with_suffix(old_path.suffix)
        if not (new_path.exists() and new_path.samefile(old_path)):
            how(old_path, new_path)

    @has_songs
    @rule(song=PICKS, padding=st.integers(1, 20_000))
    def retag(self, song, padding):
        retag(self.pick(song), comments="x" * padding)

    @has_songs
    @rule(song=PICKS, which=PICKS)
    def overwrite(self, song, which):
        path = self.pick(song)
        self.write(path, which % len(STYLES), path.suffix)

    @has_songs
    @rule(song=PICKS)
    def convert(self, song):
        path = self.pick(song)
        (suffix,) = set(SUFFIXES) - {path.suffix}
        self.write(path, self.recording_of[sound_hash(path)], suffix)
        path.unlink()

    @has_songs
    @rule(song=PICKS)
    def delete(self, song):
        self.pick(song).unlink()

    @rule()
    def plug_or_unplug(self):
        old_path, new_path = (self.disk, self.unplugged)[:: 1 if self.disk.exists() else -1]
        old_path.rename(new_path)

    @has_songs
    @rule(song=PICKS, group=NAMES)
    def play_and_teach(self, song, group):
        self.scan()
        path, at = self.pick(song), next(self.clock)
        self.sandbox.play(path, at)
        self.earned["play", at] = self.recording_of[sound_hash(path)]
        lesson = self.sandbox.json("teach", "place", path, f"Group {group}")
        self.earned["lesson", lesson["id"], 1] = self.recording_of[sound_hash(path)]

    @has_songs
    @rule(
        song=PICKS,
        whole_folder=st.booleans(),
        folder=FOLDERS,
        mode=st.sampled_from(["move", "copy"]),
        fault=FAULTS,
        undo=st.none() | FAULTS,
    )
    def file(self, song, whole_folder, folder, mode, fault, undo):
        self.sandbox.configure(f'filing = "{mode}"')
        path = self.pick(song).parent if whole_folder else self.pick(song)
        self.command("file", path, "--to", self.sandbox / folder, fault=fault)
        if undo:
            self.undo(undo)

    @rule(fault=FAULTS)
    def undo(self, fault):
        self.command("undo", fault=fault)

    @rule()
    def purge(self):
        """Only plays of a recording with no file left, or only an unknown one, may go."""
        self.scan()
        kept = {self.recording_of[sound_hash(path)] for path in self.songs()}
        away = {at for (at,) in self.query(_PLAYS_ON_THE_DISK) if not self.disk.exists()}
        assert self.command("purge", "--yes").code == 0
        stored = self.history()
        for key, recording in list(self.earned.items()):
            if key not in stored:
                assert key[0] == "lesson" or (recording not in kept and key[1] not in away)
                del self.earned[key]

    @rule()
    def scan(self):
        """After a scan, each track stands for the recording that is in its file."""
        result = self.command("scan", self.sandbox.root)
        assert result.code == 0, result
        if hasattr(self, "database"):
            stored = {os.fsdecode(path): sound for path, sound in self.query(_PRESENT)}
            assert stored == {self.sandbox.relative(str(p)): sound_hash(p) for p in self.songs()}
            self.earned = self.history() | self.earned

    def history(self):
        plays = self.query("SELECT at, sound FROM plays JOIN tracks ON id = track_id")
        lessons = self.query(
            "SELECT lesson_id, position, sound FROM lesson_tracks JOIN tracks ON id = track_id"
        )
        rows = [("play", *row) for row in plays] + [("lesson", *row) for row in lessons]
        return {tuple(key): self.recording_of[sound] for *key, sound in rows if sound}

    @invariant()
    def history_stays_with_its_recording(self):
        self.counts["steps"] += 1
        stored = self.history()
        for key, recording in self.earned.items():
            # The lesson that a copy gave ends when the copy turns out to be a move.
            assert stored.get(key, recording if key[0] == "lesson" else None) == recording, key

    def teardown(self):
        self.scan()
        self.history_stays_with_its_recording()
        assert self.query("PRAGMA foreign_key_check") == []
        shutil.rmtree(self.sandbox.root)


_PRESENT = """SELECT CAST(ltrim(path || '/', '/') || name AS BLOB), sound FROM tracks
              JOIN folders ON folders.id = folder_id WHERE missing_at IS NULL"""
_PLAYS_ON_THE_DISK = """SELECT at FROM plays JOIN tracks ON tracks.id = track_id
    JOIN folders ON folders.id = folder_id WHERE CAST(path AS TEXT) LIKE 'Disk%'"""


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("window", [0, 60], ids=["days between steps", "seconds between steps"])
def test_no_song_is_lost_and_no_history_changes_its_recording(sandbox, monkeypatch, window):
    run_children_inline(monkeypatch)
    monkeypatch.setattr(relinking, "COPY_WINDOW_S", window)
    tags = {"title": "Song", "artist": "Band", "album": "Album"}
    encodings = {
        (number, suffix): sandbox.add(f"../sounds/{number}{suffix}", style, seed=number, **tags)
        for number, style in enumerate(STYLES)
        for suffix in SUFFIXES
    }
    counts, runs = Counter(), itertools.count()

    @seed(int(os.environ.get("SEED", "0")) + window)
    def collection():
        fresh = Sandbox(sandbox.folder / f"run{next(runs)}")
        fresh.environment["XDG_CACHE_HOME"] = sandbox.environment["XDG_CACHE_HOME"]
        return Collection(enter(fresh, monkeypatch), encodings, counts)

    run_state_machine_as_test(
        collection,
        settings=slow_settings(examples=8, steps=40),
    )
    print(f"{next(runs)} runs: {dict(counts)}")
    assert counts["kills"] + counts["errors"] > 0
