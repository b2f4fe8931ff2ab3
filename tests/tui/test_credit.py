"""Tests that the browser credits the services whose data it uses."""

from tests.tui.driver import SMALL, browse
from tunetree.library.browse import learning_reports


async def test_the_taste_page_credits_lastfm_when_its_data_counts(stocked, monkeypatch):
    taste = learning_reports.Taste(
        {"style": 1.0}, {"genre": 0.9, "year": 0.7, "last.fm": 0.5}, 0.9, []
    )
    monkeypatch.setattr(learning_reports, "taste", lambda *_: taste)
    async with browse(stocked, SMALL) as user:
        await user.press("T")
        await user.sees("Artist data from Last.fm", "https://www.last.fm")
