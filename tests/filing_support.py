"""Shared code for the tests of filing, which writes albums and makes chosen transfers fail."""

import os

from tunetree.engine.filing import execution, safe_move

EXTRAS = ("cover.jpg", "Scans/back.png", "rip.log", "album.cue", "00.m3u", ".hidden", "x.unknown")


class Crash(BaseException):
    """Simulates a killed process. It is a BaseException so that no handler catches it."""


def listing(sandbox, below=""):
    """Return the bytes of each file below a folder, and None for each folder."""
    top = sandbox / below
    return {
        str(path.relative_to(top)): path.read_bytes() if path.is_file() else None
        for path in top.rglob("*")
    }


def album(sandbox, folder, artist, title, *, style="jazz", names=("01", "02"), extras=(), **tags):
    """Write an album. `artist` is one name, or a list with one for each track."""
    artists = [artist] * len(names) if isinstance(artist, str) else artist
    for number, (name, credit) in enumerate(zip(names, artists, strict=True), 1):
        song = {"title": f"Song {number} of {title}", "track": number}
        sandbox.add(f"{folder}/{name}.flac", style, artist=credit, album=title, **song, **tags)
    for name in extras:
        (sandbox / folder / name).parent.mkdir(exist_ok=True)
        (sandbox / folder / name).write_text(f"{name} of {folder}")


def fail_at(monkeypatch, name, fault, *, after=False):
    """Raise `fault` once, instead of moving the file called `name` or, with `after`, just after."""
    faults = [fault]

    def failing(old_path, new_path, *, keep):
        if os.path.basename(old_path) != name or not faults:
            return safe_move.move_or_copy(old_path, new_path, keep=keep)
        if after:
            safe_move.move_or_copy(old_path, new_path, keep=keep)
        raise faults.pop()

    monkeypatch.setattr(execution, "move_or_copy", failing)


def first_day(sandbox):
    """Scan a library that has no taste folder, and two styles of music in its inbox."""
    for style in ("jazz", "house"):
        for n in range(8):
            tags = {"title": f"{style} {n}", "artist": f"{style} act {n}", "genres": [style]}
            sandbox.add(f"inbox/{style}{n}.flac", style, **tags)
    sandbox.scan()
    return sandbox
