"""Listing duplicates: which files count as copies, and which copy is best."""

import numpy as np
import pytest

from tests.inline_children import run_children_inline
from tunetree.audio import comparison
from tunetree.audio.synthesis import synthesise, write_audio

RATE = 22_050


@pytest.fixture(autouse=True)
def _inline(monkeypatch):
    run_children_inline(monkeypatch)


def listed(sandbox):
    return [list(map(sandbox.relative, paths)) for paths in sandbox.json("duplicates")]


def test_a_shifted_copy_is_found_and_an_instrumental_with_the_same_opening_is_not(
    sandbox, monkeypatch
):
    song = 0.5 * synthesise("jazz", 1, seconds=45)
    seconds = np.arange(len(song)) / RATE
    voice = 0.7 * song.std() * np.sin(2 * np.pi * 440 * seconds + 30 * np.sin(3 * seconds))
    write_audio(sandbox / "instrumental.wav", song)
    write_audio(sandbox / "download.mp3", np.pad(song[4 * RATE :], (0, 5 * RATE)))
    write_audio(sandbox / "sung.wav", song + voice * (seconds > 30))
    sandbox.scan()
    assert listed(sandbox) == [["instrumental.wav", "download.mp3"]]

    monkeypatch.setattr(comparison, "open_decoder", None)
    sandbox.move("download.mp3", "moved.mp3")
    sandbox.add("new.wav")
    sandbox.scan()
    assert listed(sandbox) == [["instrumental.wav", "moved.mp3"]]


def test_a_lossless_file_that_is_cut_off_ranks_below_a_wider_lossy_one(sandbox):
    spectrum = np.fft.rfft(synthesise("rock", 1, seconds=4))
    song = np.fft.irfft(spectrum, 4 * 44_100)
    write_audio(sandbox / "converted.flac", np.fft.irfft(spectrum[:32_000], len(song)), rate=44_100)
    hiss = np.diff(np.random.default_rng(0).normal(0, 0.002, len(song) + 1))
    write_audio(sandbox / "wide.mp3", np.column_stack([song + hiss] * 2), rate=44_100)
    sandbox.scan()
    ((best, worse),) = sandbox.json("duplicates", "--details")
    assert (best["title"], best["bandwidth"] > 15_000) == ("wide", True)
    assert worse["bandwidth"] == pytest.approx(8_000, abs=500)
    assert "best: reaches" in sandbox.run("duplicates")
    assert worse["reason"].startswith("cut off at 8")


def test_lossless_copies_are_ranked_by_resolution_and_not_by_compression(sandbox):
    song = synthesise("rock", 1, seconds=4)
    write_audio(sandbox / "Rock/song.flac", song)
    write_audio(sandbox / "inbox/song.wav", song)
    sandbox.scan()
    assert listed(sandbox) == [["Rock/song.flac", "inbox/song.wav"]]

    write_audio(sandbox / "inbox/stereo.flac", np.column_stack([song, song]))
    sandbox.scan()
    best = sandbox.json("duplicates", "--details")[0][0]
    assert (best["title"], best["reason"]) == ("stereo", "best: highest resolution")


def test_files_that_cannot_be_read_are_judged_by_their_fingerprints_until_they_can(sandbox):
    sandbox.add("a.mp3", seed=1)
    sandbox.add("b.flac", seed=1)
    sandbox.scan()
    away = (sandbox / "a.mp3").rename(sandbox.folder / "a.mp3")
    assert [copy["bandwidth"] for copy in sandbox.json("duplicates", "--details")[0]] == [None] * 2
    away.rename(sandbox / "a.mp3")
    assert all(copy["bandwidth"] for copy in sandbox.json("duplicates", "--details")[0])
