"""Tests that a search ignores a term it cannot parse, while saving or queueing refuses it."""

from tests.tui.driver import browse
from tunetree.integrations.m3u import read_playlist


async def test_a_search_is_saved_only_once_every_term_is_understood(stocked, monkeypatch):
    monkeypatch.setenv("MPD_HOST", str(stocked.folder / "no-socket"))
    async with browse(stocked) as user:
        for key, term in (("w", "bpm:12O"), ("W", "bpm:13O")):
            await user.press("/", *f"jazz {term}", "enter")
            await user.sees("7 tracks")
            await user.press(key)
            await user.sees(f"`{term}` is not understood")
            await user.press("escape")
        await user.press("/", *"jazz bpm:120", "enter", "w")
        await user.answer("Save jazz", "~/found.m3u8")
        await user.sees("Wrote 1 track")
        await user.press("P")
        await user.answer("A playlist from")
        await user.answer("How long?", "5 -artst:x")
        await user.sees("`-artst:x` is not understood")
    assert read_playlist(stocked.folder / "found.m3u8") == [stocked / "Bar jazz/jazz0.flac"]
