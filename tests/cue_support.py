"""Writing albums as images with cue sheets."""

from functools import cache

import numpy as np

from tests.tagging import write_tagged_audio
from tunetree.audio.synthesis import synthesise

SECONDS = 3
TITLES = ("One", "Two", "Three")
STYLES = ("jazz", "rock", "house")


@cache
def song_samples(number):
    samples = synthesise(STYLES[number], 900 + number, seconds=SECONDS)
    return np.resize(samples, (SECONDS * 22050, *samples.shape[1:]))


def sheet_text(file="Album.flac", titles=TITLES):
    lines = ["REM DATE 1999", 'PERFORMER "Trio"', 'TITLE "Album"', f'FILE "{file}" WAVE']
    for n, title in enumerate(titles):
        lines += [f"  TRACK {n + 1:02} AUDIO", f'    TITLE "{title}"']
        lines += [f"    INDEX 01 00:{SECONDS * n:02}:00"]
    return "\n".join([*lines, ""])


def write_image(path, **tags):
    write_tagged_audio(path, np.concatenate([song_samples(n) for n in range(len(TITLES))]), **tags)
    return path


def write_album(folder, image="Album.flac", named=None):
    """Write an image and the sheet `Album.cue`, which calls the image `named` if that is given."""
    write_image(folder / image)
    (folder / "Album.cue").write_text(sheet_text(named or image))


def song_paths(sheet):
    return [f"{sheet}/track{n + 1:04}" for n in range(len(TITLES))]
