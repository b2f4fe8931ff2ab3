"""What the tests of filing share: albums on disk, and faults at chosen files."""

import os

from tunetree.engine.filing import execution, safe_move

EXTRAS = ("cover.jpg", "Scans/back.png", "rip.log", "album.cue", "00.m3u", ".hidden", "x.unknown")


class Crash(BaseException):
    """Stands for a kill: nothing catches it."""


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
    """Raise `fault` once, in place of the transfer of the file so named or just `after` it."""
    faults = [fault]

    def failing(source, target, *, keep):
        if os.path.basename(source) != name or not faults:
            return safe_move.transfer(source, target, keep=keep)
        if after:
            safe_move.transfer(source, target, keep=keep)
        raise faults.pop()

    monkeypatch.setattr(execution, "transfer", failing)
